"""Rendered frames of the three kinds: titles, pictures (often with text on them) and blanks."""

from dataclasses import replace

import cv2
import numpy as np

from filmgrammar.render.figures import draw_figure
from filmgrammar.render.look import Look
from filmgrammar.render.moves import log_uniform
from filmgrammar.render.props import Cutout
from recipes.masked import graded
from recipes.titles.lettering import Hand

FAINTEST = 30  # grey levels of contrast, under which a picture would be a blank
CUBIC = cv2.INTER_CUBIC
SHAPES = ((180, 320), (180, 320), (180, 320), (134, 320), (134, 320), (240, 320), (320, 180))


class Frames:
    def __init__(
        self, rng: np.random.Generator, pictures: list[np.ndarray], cutouts: list[Cutout]
    ) -> None:
        self.rng, self.pictures = rng, pictures
        self.cutouts = cutouts + [draw_figure(rng) for _ in range(len(cutouts) // 50)]

    def draw(self, kind: str) -> np.ndarray:
        shape = SHAPES[self.rng.integers(len(SHAPES))]
        make = {"titles": self._titles, "picture": self._picture, "blank": self._blank}[kind]
        look = Look.random(self.rng, overlays=False)
        rgb = make(shape).clip(0, 255).astype(np.uint8)
        return replace(look, gain=max(look.gain, 0.35)).apply(rgb, self.rng)

    def _photograph(self, shape: tuple[int, int]) -> np.ndarray:
        rgb = self.pictures[self.rng.integers(len(self.pictures))]
        factor = min(len(rgb) / shape[0], rgb.shape[1] / shape[1])
        rows, columns = (round(side * factor) for side in shape)
        left = (rgb.shape[1] - columns) // 2
        return cv2.resize(rgb[:rows, left : left + columns], shape[::-1])

    def _ground(self, shape: tuple[int, int]) -> np.ndarray:
        """Black, white or a colour, at times with a glow, a mottle or a dim texture."""
        rng = self.rng
        levels = (rng.uniform(0, 22), rng.uniform(215, 255), rng.uniform(0, 220, 3))
        ground = np.zeros((*shape, 3)) + levels[rng.choice(3, p=[0.6, 0.12, 0.28])]
        if rng.random() < 0.35:
            cells = int(log_uniform(rng, 2, 30))
            mottle = cv2.resize(rng.normal(size=(cells, cells)), shape[::-1], interpolation=CUBIC)
            ground += mottle[..., None] * rng.uniform(5, 30) / cells**0.5
        if rng.random() < 0.2:
            y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
            ground += np.exp(-(x * x + y * y) * rng.uniform(1, 6))[..., None] * rng.uniform(20, 90)
        return ground

    def _inked(self, ground: np.ndarray, mask: np.ndarray, *, fancy: bool = False) -> np.ndarray:
        rng = self.rng
        bright = ground.mean() < rng.uniform(120, 170)
        ink = np.zeros_like(ground) + (rng.uniform(170, 255) if bright else rng.uniform(0, 80))
        cover = mask[..., None] / 255
        if fancy:  # metal, fire or stone, with a glow
            ink = 0.4 * ink + 0.7 * self._photograph(mask.shape)
            glow = cv2.GaussianBlur(mask, (0, 0), rng.uniform(2, 10))
            ground = ground + glow[..., None] * rng.uniform(0, 0.8) * (1 if bright else -1)
        return ground * (1 - cover) + ink * cover

    def _blank(self, shape: tuple[int, int]) -> np.ndarray:
        if self.rng.random() < 0.3:
            return np.zeros((*shape, 3))
        ground = self._ground(shape)
        return self._captioned(ground, main=False) if self.rng.random() < 0.3 else ground

    def _titles(self, shape: tuple[int, int]) -> np.ndarray:
        rng, hand, mask = self.rng, Hand(self.rng), np.zeros(shape, np.uint8)
        layout = rng.choice(["card", "roll", "logo", "intertitle"], p=[0.35, 0.25, 0.28, 0.12])
        x = 0.5 if rng.random() < 0.8 else rng.uniform(0.25, 0.75)
        if layout == "roll":
            tall, columns = log_uniform(rng, 0.025, 0.075), rng.integers(1, 4)
            for y in np.arange(
                rng.uniform(0, 0.4), rng.uniform(0.7, 1), tall * rng.uniform(1, 1.7)
            ):
                for column in range(columns) if rng.random() < 0.8 else ():
                    place = x + (column - (columns - 1) / 2) * 0.8 / columns
                    hand.write(mask, rng.integers(1, 4), place, y, tall, 0.75 / columns)
        elif layout == "logo":
            self._emblem(mask, x)
            tall = log_uniform(rng, 0.08, 0.4)
            hand.write(mask, rng.integers(1, 3), x, rng.uniform(0.45, 0.62), tall)
            if rng.random() < 0.6:
                Hand(rng).write(mask, rng.integers(1, 4), x, 0.64 + tall / 2, 0.07)
        else:
            lines = rng.integers(2, 7) if layout == "intertitle" else rng.choice([1, 1, 2, 3])
            tall, middle = log_uniform(rng, 0.035, min(0.22, 0.7 / lines)), rng.normal(0.5, 0.06)
            for line in range(lines):
                y = middle + (line - (lines - 1) / 2) * tall * 1.15
                hand.write(mask, rng.integers(1, 6 if lines > 2 else 4), x, y, tall, 0.8)
            for inset in rng.integers(5, 22, rng.integers(4) if layout == "intertitle" else 0):
                corner = (shape[1] - int(inset), shape[0] - int(inset))
                cv2.rectangle(mask, (int(inset),) * 2, corner, (255,), int(rng.integers(1, 4)))
        ground = self._ground(shape)
        if rng.random() < 0.2:
            behind = cv2.GaussianBlur(self._photograph(shape), (0, 0), log_uniform(rng, 3, 12))
            ground = 0.5 * ground + rng.uniform(0.1, 0.4) * behind
        return self._inked(ground, mask, fancy=layout != "roll" and rng.random() < 0.3)

    def _emblem(self, mask: np.ndarray, x: float) -> None:
        rng = self.rng
        radius = rng.uniform(0.07, 0.3) * min(mask.shape)
        centre = np.array([x * mask.shape[1], rng.uniform(0.3, 0.5) * len(mask)])
        for _ in range(rng.integers(4)):
            corners = rng.choice([3, 4, 5, 6, 40])
            turn = rng.uniform(0, 7) + np.arange(corners) * 2 * np.pi / corners * rng.integers(1, 3)
            outline = np.column_stack([np.cos(turn) * rng.uniform(1, 1.6), np.sin(turn)])
            points = (centre + outline * radius * rng.uniform(0.5, 1)).astype(np.int32)
            cv2.polylines(mask, [points], True, (255,), int(rng.integers(1, 7)), cv2.LINE_AA)

    def _picture(self, shape: tuple[int, int]) -> np.ndarray:
        rng = self.rng
        rgb = self._photograph(shape)
        if rng.random() < 0.12:  # flat colours and outlines, as in a cartoon
            flat = cv2.medianBlur(rgb, 7)
            rgb = (flat // 48 * 48 + 24) * (cv2.Canny(flat, 60, 140) == 0)[..., None]
        frame = graded(rng, rgb).astype(float)
        if rng.random() < 0.2:  # a lone subject on a plain ground
            frame = self._ground(shape)
            rgba = self.cutouts[rng.integers(len(self.cutouts))].rgba
            factor = log_uniform(rng, 0.15, 1) * min(np.divide(shape, rgba.shape[:2]))
            rows, columns = (max(2, int(side * factor)) for side in rgba.shape[:2])
            rgba = cv2.resize(rgba, (columns, rows), interpolation=cv2.INTER_AREA)
            top, left = rng.integers([shape[0] - rows + 1, shape[1] - columns + 1])
            area, cover = frame[top : top + rows, left : left + columns], rgba[..., 3:] / 255
            area[:] = area * (1 - cover) + rgba[..., :3] * cover
        elif rng.random() < 0.2:  # night: only the lights are left
            frame = 255 * (frame / 255) ** rng.uniform(2, 5) * rng.uniform(0.4, 1)
        if np.ptp(np.quantile(frame.mean(axis=2), [0.005, 0.995])) < FAINTEST:
            return self._picture(shape)
        return self._captioned(frame, main=True) if rng.random() < 0.55 else frame

    def _captioned(self, frame: np.ndarray, *, main: bool) -> np.ndarray:
        """With a channel's logo and, if `main`, subtitles, a banner or a headline."""
        rng, hand, mask = self.rng, Hand(self.rng), np.zeros(frame.shape[:2], np.uint8)
        if not main or rng.random() < 0.35:
            Hand(rng).write(mask, 1, rng.choice([0.1, 0.9]), rng.choice([0.07, 0.93]), 0.08, 0.15)
        layout = rng.choice(["subtitle", "banner", "headline"], p=[0.5, 0.2, 0.3]) if main else ""
        if layout == "banner":
            frame[round(len(frame) * rng.uniform(0.7, 0.8)) :] = rng.uniform(0, 200, 3)
        if layout == "headline":
            x, y, tall = rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.7), log_uniform(rng, 0.06, 0.25)
            for line in range(rng.integers(1, 3)):
                hand.write(mask, rng.integers(1, 4), x, y + line * tall, tall, 0.6)
        elif layout:
            tall = rng.uniform(0.06, 0.11)
            for line in range(rng.integers(1, 3)):
                hand.write(mask, rng.integers(3, 8), 0.5, 0.92 - line * tall, tall)
        return self._inked(frame, mask)
