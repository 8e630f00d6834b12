"""A film made ready for review: its preview, its detected boundaries and the model's guesses."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.files import whole_file
from filmgrammar.labels.clock import Clock
from filmgrammar.params.shots import ShotsParams
from filmgrammar.review.preview import Preview
from filmgrammar.shots.batch import WHOLE, detected, joined, timed
from filmgrammar.shots.edits import Boundaries, boundaries_of
from filmgrammar.shots.table import make_table
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import VideoInfo, probe
from filmgrammar.work.memo import cache_folder, content_digest, key_of

GUESSED = ["kind", "scale", "scale_confidence", "movement", "movement_confidence", "mixed"]

Frames = tuple[int, int]  # a shot's first frame, and the one after its last


@dataclass(frozen=True)
class Guesser:
    label: Callable[[Film, pd.DataFrame], pd.DataFrame]
    version: str  # differs whenever the guesses might
    # Finds the shots and labels them in one go, or recalls what `analyze` made of the film.
    analyse: Callable[[Film], pd.DataFrame] | None = None


@dataclass
class Reel:
    film: Film
    digest: str
    info: VideoInfo
    times: np.ndarray
    detected: Boundaries
    preview: Preview
    warning: str | None = None
    guesses: dict[Frames, dict[str, Any]] = field(default_factory=dict)

    @property
    def frames(self) -> int:
        return len(self.times) - 1

    @property
    def clock(self) -> Clock:
        return Clock.of_video(self.info, self.times)

    def seconds(self, shot: Frames) -> tuple[float, float]:
        """As a label file holds them."""
        return round(float(self.times[shot[0]]), 3), round(float(self.times[shot[1]]), 3)

    def guess(self, shots: Sequence[Frames], guesser: Guesser) -> None:
        """Guess the shots that have no guess yet, so that a mended boundary costs two shots."""
        path = cache_folder() / "review" / f"{key_of(self.digest, guesser.version)}.json"
        known = {}
        with suppress(FileNotFoundError, ValueError):
            known = {(start, end): guess for start, end, guess in json.loads(path.read_bytes())}
        known |= self.guesses
        if missing := [shot for shot in shots if shot not in known]:
            table = guesser.label(self.film, make_table(self.film, self.info, self.times, missing))
            known |= _guesses_in(table)
            with whole_file(path) as draft:
                draft.write_text(json.dumps([[*shot, guess] for shot, guess in known.items()]))
        self.guesses = known


def open_reel(film: Film, params: ShotsParams | None, guesser: Guesser | None) -> Reel:
    """With its preview still to grow. Without `params` no shots are looked for."""
    info, digest = probe(film.path), content_digest(film.path)
    table = _shots(film, params, guesser)
    (read := timed([film])).check()
    times = read.results[film.name].times
    preview = Preview(film.path, digest, len(times) - 1)
    warning = next(iter(table["warning"].dropna()), None)
    guesses = _guesses_in(table.dropna(subset="model"))
    return Reel(film, digest, info, times, boundaries_of(table), preview, warning, guesses)


def _shots(film: Film, params: ShotsParams | None, guesser: Guesser | None) -> pd.DataFrame:
    if params and guesser and guesser.analyse:
        with suppress(InputError):  # a film can be labelled without the models too
            return guesser.analyse(film)
    (found := detected([(film, params or WHOLE)])).check()
    return joined(found.results.values())


def _guesses_in(table: pd.DataFrame) -> dict[Frames, dict[str, Any]]:
    shots = zip(table["start_frame"].tolist(), table["end_frame"].tolist(), strict=True)
    return dict(zip(shots, json.loads(table[GUESSED].to_json(orient="records")), strict=True))
