"""What reels are cut from: the marked films, and takes by the virtual camera."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take
from filmgrammar.shots.cuts.features import SIZE, shrink
from filmgrammar.video.convert import Converter
from filmgrammar.video.probe import probe
from filmgrammar.video.reader import FrameReader
from recipes.cuts.marks import Mark
from recipes.cuts.reel import GRADUAL, NONE, UNSURE, Reel

LARGE = (2 * SIZE[0], 2 * SIZE[1])
TAKE_FRAMES = 72


@dataclass
class Footage:
    reel: Reel  # as the detector is given it
    large: np.ndarray  # the same at twice the size, for reframing

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Stretches of one shot each, clear of transitions, that show something."""
        keys = np.where(self.reel.states == NONE, self.reel.shots, -1)
        keys[self.reel.pictures[:, 6:-6:2, 8:-8:2, 1].std((1, 2)) < 2] = -1
        edges = np.flatnonzero(np.diff(keys, prepend=-2, append=-2))
        return [
            (start + 1, end - 1)
            for start, end in pairwise(edges.tolist())
            if keys[start] >= 0 and end - start >= 10
        ]


def film_footage(path: Path, marks: list[Mark]) -> Footage:
    info = probe(path)
    tiny, large = (Converter(info, size, rough=True) for size in (SIZE, LARGE))
    both = [(tiny(f), large(f)) for _, _, f in FrameReader(info, rough=True).frames()]
    pictures, doubles = (np.stack([rgb[..., ::-1] for rgb in side]) for side in zip(*both))  # noqa: B905
    shots, states = np.zeros(len(pictures), int), np.full(len(pictures), NONE)
    for first, last, kind in marks:
        if kind != "cut":
            states[max(0, first - 3) : last + 4] = UNSURE
        if kind == "gradual":
            margin = (last - first) // 6
            states[first + margin : last - margin + 1] = GRADUAL
    for first, last, kind in marks:
        shots[(first + last) // 2 :] += 1
        if kind == "cut":
            states[first - 1 : first + 1] = NONE
    return Footage(Reel(pictures, shots, states), doubles)


def rendered_footage(rng: np.random.Generator, props: Props, takes: int) -> Footage:
    large = np.stack(
        [
            take.frame(index)[..., ::-1]
            for take in (
                random_take(rng, props, size=LARGE, frames=TAKE_FRAMES, rate=rng.uniform(10, 30))
                for _ in range(takes)
            )
            for index in range(TAKE_FRAMES)
        ]
    )
    shots = np.arange(takes).repeat(TAKE_FRAMES)
    pictures = np.stack([shrink(picture) for picture in large])
    return Footage(Reel(pictures, shots, np.full(len(large), NONE)), large)
