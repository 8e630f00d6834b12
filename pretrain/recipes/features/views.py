"""Fresh views of the labelled pictures, with labels that stay true.

A scale is a range of the frame's height, counted in heads. Cropping divides that height by a
known factor, so a crop's label follows from the picture's own.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.special import ndtr

from filmgrammar.classes import SCALES
from filmgrammar.modalities.dinov2 import ROWS, prepared
from filmgrammar.params.section import Section
from filmgrammar.render.look import Look
from filmgrammar.render.moves import log_uniform
from recipes.features.pictures import Labelled
from recipes.features.staging import FILM_SHAPES, Cast, character, drawn, hazy, staged
from recipes.masked import graded

# The frame's height in heads: the middle of ECU, the border of ECU and CU, the middle of CU, ...
HEADS = np.log([0.45, 0.8, 1.2, 1.8, 2.35, 3.1, 4.4, 6.4, 12, 30, 60])
BORDERS = HEADS[1::2]
DOUBT = 0.14  # of a label, in the logarithm of the height
COLUMNS = np.array([5, 7, 9, 12, 14, 16, 19, 22])  # few widths, so that views batch well


@dataclass(frozen=True)
class View:
    grey: np.ndarray
    target: np.ndarray  # a probability for each scale


def target_of(log_heads: float, doubt: float = DOUBT) -> np.ndarray:
    return np.diff([0, *ndtr((BORDERS - log_heads) / doubt), 1]).astype(np.float32)


def cropped(rng: np.random.Generator, item: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """Medium views may lose much of their foot, which makes them closer. Others lose little."""
    height, width = item.rgb.shape[:2]
    medium = 1.5 <= item.place <= 3.5
    zoom = log_uniform(rng, 1.1, 1.6) if medium and rng.random() < 0.3 else rng.uniform(1, 1.08)
    if item.place == len(SCALES) - 1:
        zoom = rng.uniform(1, 1.3)
    rows = round(height / zoom)
    columns = round(np.clip(rows * rng.choice(FILM_SHAPES), 0.8 * width, width))
    top = round(rng.uniform(0, min(height - rows, 0.08 * height if medium else height)))
    left = rng.integers(width - columns + 1)
    shift = np.log(zoom) if item.place < len(SCALES) - 1 else 0.0
    target = target_of(HEADS[round(2 * item.place)] - shift + 0.03, DOUBT + 0.1 * shift)
    return item.rgb[top : top + rows, left : left + columns], target


def filmed(rng: np.random.Generator, rgb: np.ndarray) -> np.ndarray:
    """Mirrored, graded, smeared, captioned and compressed at random, then prepared."""
    rgb = np.ascontiguousarray(rgb[:, :: rng.choice([-1, 1])])
    if rng.random() < 0.3:  # as through a filter or under coloured light
        rgb = np.ascontiguousarray(rgb[..., rng.integers(3, size=3)])
    if rng.random() < 0.5:
        rgb = graded(rng, rgb)
    if rng.random() < 0.1:
        rgb = cv2.blur(rgb, (int(rng.integers(3, 8)), 1))
    if rng.random() < 0.6:
        look = Look.random(rng)
        rgb = replace(look, bars=0.0, gain=max(look.gain, 0.4)).apply(rgb, rng)
    wanted = ROWS * rgb.shape[1] / rgb.shape[0] * np.exp(rng.normal(0, 0.05))
    return prepared(rgb, (ROWS, COLUMNS[np.abs(np.log(COLUMNS / wanted)).argmin()]))


class Mix(Section):
    """What a round of training sees. Weights say how often a picture is drawn."""

    source_weights: dict[str, float]
    scale_weights: dict[str, float]
    staged_people: float
    staged_characters: float
    drawn: float


class Views:
    def __init__(self, pictures: list[Labelled], cast: Cast, mix: Mix) -> None:
        self.pictures, self.cast, self.mix = pictures, cast, mix
        self.landscapes = [item.rgb for item in pictures if item.place == len(SCALES) - 1]
        by_scale = [mix.scale_weights[name] for name in SCALES]
        weights = np.interp([item.place for item in pictures], range(len(SCALES)), by_scale)
        weights *= [mix.source_weights[item.source] for item in pictures]
        self.chances = weights / weights.sum()

    def draw(self, rng: np.random.Generator) -> View:
        mix, lot = self.mix, rng.random()
        if lot < mix.staged_people + mix.staged_characters:
            landscape = self.landscapes[rng.integers(len(self.landscapes))]
            if lot < mix.staged_people:
                figure = self.cast.people[rng.integers(len(self.cast.people))]
                heads = log_uniform(rng, 3.3, 80)
            else:
                pattern = self.pictures[rng.integers(len(self.pictures))].rgb
                figure, heads = character(rng, self.cast, pattern)
                landscape = hazy(rng, landscape)
            rgb, target = staged(rng, landscape, figure, heads), target_of(np.log(heads))
        else:
            rgb, target = cropped(rng, self.pictures[rng.choice(len(self.chances), p=self.chances)])
        if mix.drawn and rng.random() < mix.drawn:
            rgb = drawn(rng, rgb)
        return View(filmed(rng, rgb), target)
