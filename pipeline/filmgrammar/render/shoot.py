"""Staging a scene for a wanted movement and scale."""

from typing import TypeVar

import cv2
import numpy as np

from filmgrammar.classes import MOVEMENTS
from filmgrammar.render.moves import log_uniform, random_move, wander
from filmgrammar.render.props import Cutout, Props
from filmgrammar.render.take import Layer, Take

T = TypeVar("T")

# The frame's height, as a share of a standing figure's height.
FRAMINGS = {
    "ECU": (0.055, 0.08),
    "CU": (0.16, 0.21),
    "MCU": (0.32, 0.41),
    "MS": (0.6, 0.76),
    "LS": (1.2, 2.0),
    "ELS": (5.0, 9.0),
}
FACE = 0.07  # below the top of the head, in figure heights


def random_take(
    rng: np.random.Generator,
    props: Props,
    *,
    movement: str | None = None,
    scale: str | None = None,
    size: tuple[int, int] = (320, 180),
    frames: int = 36,
    rate: float = 24.0,
    plain: bool = False,
    outdoors: bool = False,
) -> Take:
    """Stage one shot. With a `scale`, the subject is a full figure framed to it.

    A `plain` take is a textbook case. Others have faint moves, smooth backgrounds, several
    actors, and actors who cross the frame or walk up to the camera. `outdoors`, the backdrop
    is so far off that only the ground shows the camera's travel.
    """
    movement = movement or str(rng.choice(MOVEMENTS))
    move = random_move(rng, movement, frames, rate, plain=plain)
    focal = float(move.camera.focal[frames // 2])
    stage = _Stage(rng, size, frames, rate, focal)
    far = log_uniform(rng, 2.5, 4) if plain else log_uniform(rng, 1.9, 7)
    layers = [stage.backdrop(_pick(rng, props.backdrops), 40 if outdoors else far, soft=not plain)]
    if outdoors or (not plain and rng.random() < 0.45):
        layers.append(stage.ground(_pick(rng, props.backdrops), far, 0.4 if outdoors else 1))

    standing = []
    for _ in range(0 if plain else rng.integers(4) + (movement == "boom")):
        depth = log_uniform(rng, 0.8, far * 0.9)
        travel = stage.acting(rng.uniform(0, 0.04)) if rng.random() < 0.35 else 0.0
        centre = rng.uniform(-0.6, 0.6), rng.uniform(-0.1, 0.5) * stage.height
        height = log_uniform(rng, 0.2, 0.9) * stage.height
        cutout = _pick(rng, props.cutouts)
        standing.append((depth, stage.cutout(cutout, centre, height, depth, travel)))

    if scale or movement == "follow" or rng.random() < 0.8:
        choice = [c for c in props.cutouts if c.full_figure] if scale else props.cutouts
        cutout = _pick(rng, choice)
        height, level = _framing(rng, scale, cutout, stage.height)
        travel = move.subject + stage.acting(0.004 if plain else log_uniform(rng, 0.002, 0.05))
        if not plain and movement != "follow" and rng.random() < 0.3:
            stride = rng.normal(size=3) * (0.35, 0.04, 0.15 * focal * (scale is None))
            travel = travel + np.outer(np.linspace(-0.5, 0.5, frames), stride)
        centre = rng.uniform(-0.15, 0.15), level
        standing.append((1.0, stage.cutout(cutout, centre, height, 1.0, travel)))
    layers += [layer for _, layer in sorted(standing, key=lambda pair: -pair[0])]
    return Take(layers, move.camera, size, rate, movement, scale)


def _pick(rng: np.random.Generator, items: list[T]) -> T:
    return items[rng.integers(len(items))]


def _framing(
    rng: np.random.Generator, scale: str | None, cutout: Cutout, frame_height: float
) -> tuple[float, float]:
    """The subject's height and the level of its centre, in frame widths."""
    if scale:
        share = log_uniform(rng, *FRAMINGS[scale])
    else:
        share = log_uniform(rng, 0.3 if cutout.full_figure else 0.7, 3.5)
    height = frame_height / share
    if scale == "ECU":
        return height, height * (0.5 - FACE)
    if share < 1:
        return height, (height - frame_height) / 2 + frame_height * rng.uniform(0.03, 0.09)
    return height, (frame_height - height) * rng.uniform(-0.1, 0.35)


class _Stage:
    """Puts pictures on planes. Depths are multiples of the subject's distance."""

    def __init__(
        self,
        rng: np.random.Generator,
        size: tuple[int, int],
        frames: int,
        rate: float,
        focal: float,
    ) -> None:
        self.rng, self.frames, self.rate, self.focal = rng, frames, rate, focal
        self.pixels = size[0]
        self.height = size[1] / size[0]

    def acting(self, spread: float) -> np.ndarray:
        smooth = self.rate * log_uniform(self.rng, 0.15, 0.8)
        return wander(self.rng, self.frames, smooth) * spread * (1, 0.5, self.focal)

    def backdrop(self, picture: np.ndarray, depth: float, *, soft: bool) -> Layer:
        width = self.rng.uniform(0.9, 1.6) * max(1.0, self.height)
        picture = self._sized(picture, width * picture.shape[0] / picture.shape[1])
        if soft and self.rng.random() < 0.35:
            picture = cv2.GaussianBlur(picture, (0, 0), log_uniform(self.rng, 0.7, 5))
        centre = self.rng.uniform(-0.3, 0.3), self.rng.uniform(-0.1, 0.1)
        return self._upright(picture, centre, width / picture.shape[1], depth, 0.0, 0.0)

    def ground(self, picture: np.ndarray, far: float, drop: float) -> Layer:
        tile = cv2.resize(picture, (192, 96), interpolation=cv2.INTER_AREA)
        tiles = cv2.copyMakeBorder(tile, 0, 96, 0, 960, cv2.BORDER_REFLECT_101)
        width, level = 3.0 * far, drop * self.rng.uniform(0.35, 0.7)
        corner = (-width / 2, level, far * self.focal)
        across, down = (width / tiles.shape[1], 0, 0), (0, 0, -far * self.focal / tiles.shape[0])
        rows = (np.tile(np.array(v, float), (self.frames, 1)) for v in (corner, across, down))
        return Layer(cv2.cvtColor(tiles, cv2.COLOR_RGB2RGBA), *rows)

    def cutout(
        self,
        cutout: Cutout,
        centre: tuple[float, float],
        height: float,
        depth: float,
        travel: np.ndarray | float,
    ) -> Layer:
        picture = self._sized(cutout.rgba, height)
        lean: np.ndarray | float = 0.0
        if isinstance(travel, np.ndarray):
            sway = log_uniform(self.rng, 0.002, 0.04) / max(1.0, 2 * height) ** 2
            lean = wander(self.rng, self.frames, self.rate * 0.3, 1)[:, 0] * sway
        return self._upright(picture, centre, height / picture.shape[0], depth, travel, lean)

    def _sized(self, picture: np.ndarray, height: float) -> np.ndarray:
        """Mirrored at random, and shrunk to about its size on screen so that it won't alias."""
        factor = height * self.pixels / picture.shape[0]
        if factor < 1:
            size = [max(2, round(side * factor)) for side in picture.shape[1::-1]]
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        return cv2.flip(picture, 1) if self.rng.random() < 0.5 else picture

    def _upright(
        self,
        picture: np.ndarray,
        centre: tuple[float, float],
        pixel: float,
        depth: float,
        travel: np.ndarray | float,
        lean: np.ndarray | float,
    ) -> Layer:
        angle = np.zeros(self.frames) + lean
        cos, sin, zero = np.cos(angle), np.sin(angle), np.zeros(self.frames)
        across = np.column_stack([cos, sin, zero]) * pixel * depth
        down = np.column_stack([-sin, cos, zero]) * pixel * depth
        middle = np.array([*centre, self.focal]) * depth + travel
        corner = middle - across * picture.shape[1] / 2 - down * picture.shape[0] / 2
        return Layer(picture, corner, across, down)
