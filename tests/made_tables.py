"""Shot tables of films that need not exist, and the command run inside the test's process."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from filmgrammar.cli.main import app
from filmgrammar.errors import InputError
from filmgrammar.shots.table import make_table, typed
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import VideoInfo

NTSC = Fraction(30000, 1001)
GUESSES = [("CU", "push", "in", 0.9), ("LS", "pan", "left", 0.6), ("MS", "static", None, 0.4)]


def cut(name="film", edges=(0, 20, 50, 125), rate=25, timecode=None, *, times=None, path=None):
    """As `filmgrammar shots` would give it."""
    rate, path = Fraction(rate), path or Path(f"/films/{name}.mp4")
    times = np.arange(edges[-1] + 1) / float(rate) if times is None else times
    ways = list(islice(cycle(["cut", "dissolve", "fade"]), len(edges) - 1))
    info = VideoInfo(path, 64, 36, rate, timecode)
    return make_table(Film(name, path), info, times, list(pairwise(edges)), ways)


def guessed(table):
    """As `filmgrammar analyze` would give it."""
    scale, movement, direction, sure = zip(*islice(cycle(GUESSES), len(table)), strict=True)
    classes = {"scale": scale, "scale_guess": scale, "movement": movement}
    classes |= {"movement_guess": movement, "scale_confidence": sure, "movement_confidence": 0.8}
    speed = [0.0 if name == "static" else 0.25 for name in movement]
    table = table.assign(**classes, direction=direction, speed=speed, mixed=False)
    return typed(table.assign(kind="picture", model="test"))


def together(*tables):
    return pd.concat(tables, ignore_index=True)


@dataclass
class Ran:
    out: str
    said: str


def command(*words):
    """Raises InputError where the command would print it."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    if result.exit_code:
        raise InputError(result.stderr)
    return Ran(result.stdout, result.stderr)
