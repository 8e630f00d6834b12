"""Whole figures framed at known sizes, and made to look like the characters of animation.

A character's head may be half its height. What decides its scale is where the frame cuts it, so
heights here are in the heads of a person who is as tall as the figure.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from filmgrammar.classes import SCALES
from filmgrammar.modalities.dinov2 import PATCH, ROWS
from filmgrammar.render.figures import draw_figure
from filmgrammar.render.moves import log_uniform
from filmgrammar.render.props import Cutout
from recipes.features.pictures import Labelled
from recipes.masked import read_salient
from recipes.props import load_props

FIGURE_HEADS = 7.3
FILM_SHAPES = (1.33, 1.78, 1.78, 1.85, 2.39, 2.39)
DRAWN_PEOPLE = 20


@dataclass(frozen=True)
class Cast:
    """RGBA cut-outs, each of a whole figure."""

    people: list[np.ndarray]
    drawn_people: list[np.ndarray]
    others: list[np.ndarray]  # animals, riders and vehicles


def load_cast(data: Path, pictures: list[Labelled]) -> Cast:
    long_shots = [p for p in pictures if p.source == "duts" and p.place == SCALES.index("LS")]
    others = [
        Cutout.from_mask(item.rgb, item.mask > 127).rgba
        for item in read_salient([data / picture.file for picture in long_shots])
        if item.mask.mean() > 20 and item.mask.sum() == item.mask[1:-1, 1:-1].sum()
    ]
    rng = np.random.default_rng(0)
    return Cast(
        [cutout.rgba for cutout in load_props(data).cutouts if cutout.full_figure],
        [cv2.pyrDown(cv2.pyrDown(draw_figure(rng).rgba)) for _ in range(DRAWN_PEOPLE)],
        others,
    )


def character(
    rng: np.random.Generator, cast: Cast, pattern: np.ndarray
) -> tuple[np.ndarray, float]:
    """A figure that is no ordinary person, and a frame's height that suits it."""
    if rng.random() < 0.35:
        figure = cast.others[rng.integers(len(cast.others))]
        heads = log_uniform(rng, 8, 70 if rng.random() < 0.5 else 20)
    else:
        people = cast.drawn_people if rng.random() < 0.15 else cast.people
        figure = people[rng.integers(len(people))]
        heads = log_uniform(rng, 2.1, 16)
        figure = _caricatured(rng, figure, most_head=min(0.42, 0.6 * heads / FIGURE_HEADS))
    figure = figure.copy()
    if rng.random() < 0.5:  # smooth, like plastic
        figure[..., :3] = cv2.bilateralFilter(figure[..., :3], 9, 70, 4)
    if rng.random() < 0.3:  # painted, or in costume
        paint = cv2.resize(pattern, figure.shape[1::-1])
        figure[..., :3] = cv2.addWeighted(figure[..., :3], 0.7, paint, 0.4, 0)
    return figure, heads


def _caricatured(rng: np.random.Generator, figure: np.ndarray, most_head: float) -> np.ndarray:
    """With a larger head, which takes up to `most_head` of the height, and a stouter body."""
    height, width = figure.shape[:2]
    neck, head = 0.15, rng.uniform(0.15, most_head)
    down = np.linspace(0, 1, height)
    stout = log_uniform(rng, 1, 2.2)
    widened = np.interp(down, [0.9 * head, 1.2 * head], [head / neck, stout])
    columns = round(width * max(stout, 0.6 * head / neck))
    face = np.nonzero(figure[: round(neck * height), :, 3])[1].mean()
    middle = np.interp(down, [head, 1], [face, width / 2])
    x = middle[:, None] + (np.arange(columns) - columns / 2) / widened[:, None]
    y = np.interp(down, [0, head, 1], [0, neck, 1])[:, None].repeat(columns, 1) * (height - 1)
    return cv2.remap(figure, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)


def hazy(rng: np.random.Generator, landscape: np.ndarray) -> np.ndarray:
    """Softer and paler, so that a figure before it stands out as the subject."""
    soft = cv2.GaussianBlur(landscape, (0, 0), rng.uniform(0.5, 2))
    contrast = rng.uniform(0.35, 0.8)
    return cv2.convertScaleAbs(soft, alpha=contrast, beta=(1 - contrast) * rng.uniform(150, 255))


def staged(
    rng: np.random.Generator, landscape: np.ndarray, figure: np.ndarray, heads: float
) -> np.ndarray:
    """The figure before a landscape, in a frame that is `heads` high."""
    height = ROWS * PATCH + 18
    width = round(height * rng.choice(FILM_SHAPES))
    scene = cv2.resize(landscape, (width, height), interpolation=cv2.INTER_AREA)
    shape = figure.shape[1] / figure.shape[0]
    tall = round(height * FIGURE_HEADS / heads / max(1, 0.7 * shape))
    wide = int(np.clip(tall * shape, 2, width))
    rgba = cv2.resize(figure, (wide, tall), interpolation=cv2.INTER_AREA)
    if tall > 0.9 * height:
        top = round(rng.uniform(0, 0.08) * height)
        scene = cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.3, 2))
    else:
        top = round(rng.uniform(0.35, 1) * (height - tall))
    left = round(rng.uniform(0.1, 0.9) * (width - wide))
    rgba = rgba[: height - top]
    behind = scene[top : top + tall, left : left + wide]
    cover = rgba[..., 3:] / 255
    behind[:] = cover * rgba[..., :3] * rng.uniform(0.4, 1) + (1 - cover) * behind
    return scene


def drawn(rng: np.random.Generator, rgb: np.ndarray) -> np.ndarray:
    """Without fine texture, as if rendered, and at times in flat tones with outlines."""
    for _ in range(2):
        rgb = cv2.bilateralFilter(np.ascontiguousarray(rgb), 7, 60, 3)
    if rng.random() < 0.4:
        outline = cv2.Canny(rgb, 70, 150) > 0
        rgb = rgb // 40 * 40 + 15
        rgb[outline] //= 3
    return rgb
