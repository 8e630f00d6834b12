"""Drawn people, so that the sample needs nobody's photograph."""

import cv2
import numpy as np

from filmgrammar.render.props import Cutout

HEIGHT = 1800  # pixels: enough for an extreme close-up
SKINS = ((244, 208, 177), (224, 172, 130), (176, 120, 80), (124, 82, 56))


def draw_figure(rng: np.random.Generator) -> Cutout:
    """A standing person. Coordinates are in figure heights, from the top of the head."""
    canvas = np.zeros((HEIGHT, HEIGHT // 2, 4), np.uint8)

    def colour(low: int, high: int) -> tuple[int, ...]:
        return tuple(int(value) for value in rng.integers(low, high, 3))

    def at(x: float, y: float) -> tuple[int, int]:
        return round((0.25 + x) * HEIGHT), round(y * HEIGHT)

    def oval(x: float, y: float, wide: float, high: float, rgb: tuple[int, ...]) -> None:
        axes = round(wide * HEIGHT), round(high * HEIGHT)
        cv2.ellipse(canvas, at(x, y), axes, 0, 0, 360, (*rgb, 255), cv2.FILLED)

    def limb(points: list[tuple[float, float]], thick: float, rgb: tuple[int, ...]) -> None:
        line = np.array([at(*point) for point in points])
        cv2.polylines(canvas, [line], False, (*rgb, 255), round(thick * HEIGHT))

    skin = SKINS[rng.integers(len(SKINS))]
    hair, shirt, trousers, iris = colour(10, 90), colour(50, 250), colour(20, 130), colour(30, 140)
    dark = (25, 22, 22)
    for side in (-1, 1):
        foot, hand = side * rng.uniform(0.04, 0.1), side * rng.uniform(0.12, 0.19)
        limb([(side * 0.045, 0.5), (foot * 0.8, 0.73), (foot, 0.945)], 0.075, trousers)
        oval(foot + side * 0.012, 0.98, 0.05, 0.019, dark)
        limb([(0, 0.19), (side * 0.095, 0.195), (side * 0.135, 0.34), (hand, 0.47)], 0.05, shirt)
        oval(hand, 0.505, 0.021, 0.033, skin)
        limb([(side * 0.04, 0.22), (side * 0.035, 0.45)], 0.105, shirt)
    limb([(-0.078, 0.485), (0.078, 0.485)], 0.022, dark)
    for level in np.arange(0.21, 0.46, 0.05):
        oval(0, level, 0.006, 0.006, dark)
    limb([(0, 0.12), (0, 0.16)], 0.042, tuple(int(0.85 * value) for value in skin))
    oval(0, 0.052, 0.054, 0.052, hair)
    oval(0, 0.08, 0.045, 0.058, skin)
    for side in (-1, 1):
        oval(side * 0.019, 0.068, 0.0105, 0.0055, (250, 250, 250))
        oval(side * 0.019, 0.068, 0.005, 0.005, iris)
        oval(side * 0.019, 0.068, 0.0022, 0.0022, dark)
        limb([(side * 0.009, 0.057), (side * 0.03, rng.uniform(0.053, 0.059))], 0.003, hair)
    limb([(0, 0.073), (0.006, 0.094), (-0.003, 0.096)], 0.002, tuple(v * 2 // 3 for v in skin))
    oval(0, 0.112, 0.015, rng.uniform(0.003, 0.006), (160, 60, 60))

    weave = np.ones(canvas.shape[:2], np.float32)
    for cell in (5, 16, 50):  # something to track at every scale
        noise = rng.standard_normal((HEIGHT // cell, HEIGHT // 2 // cell), np.float32)
        weave += 0.06 * cv2.resize(noise, weave.shape[::-1], interpolation=cv2.INTER_CUBIC)
    rgb = np.clip(canvas[..., :3] * weave[..., None], 0, 255).astype(np.uint8)
    return Cutout.from_mask(rgb, canvas[..., 3], full_figure=True)
