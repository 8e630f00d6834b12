"""Pairs of pictures from the virtual camera, with their exact flow."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.flow.flownet import CELL
from filmgrammar.render.look import Look
from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take

SIZE = (192, 108)  # width, height
LONGEST_GAP = 6  # frames: a quarter of a second
LARGEST_FLOW = 40  # pixels


@dataclass(frozen=True)
class Pair:
    first: np.ndarray
    second: np.ndarray
    flow: np.ndarray


def render_pairs(rng: np.random.Generator, props: Props) -> Iterator[Pair]:
    """Without end. Two pairs share a take and a first picture; one of them runs backward."""
    while True:
        frames = int(rng.integers(2 * LONGEST_GAP + 1, 60))
        movement = "static" if rng.random() < 0.1 else str(rng.choice(MOVEMENTS))
        take = random_take(rng, props, movement=movement, size=SIZE, frames=frames)
        look = Look.random(rng, overlays=False) if rng.random() < 0.75 else Look()
        start = int(rng.integers(LONGEST_GAP, frames - LONGEST_GAP))
        first = look.apply(take.frame(start), rng)
        for end in (start + LONGEST_GAP, start - int(rng.integers(1, LONGEST_GAP + 1))):
            flow = take.flow(start, end)
            if np.abs(flow).max() <= LARGEST_FLOW:
                yield Pair(first, look.apply(take.frame(end), rng), flow)


def per_cell(pair: Pair) -> Pair:
    """With flow at the size that the network finds it."""
    flow = cv2.resize(pair.flow, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    return Pair(pair.first, pair.second, flow)


def varied(rng: np.random.Generator, pair: Pair, size: tuple[int, int]) -> Pair:
    """A `size` (height, width) part of a `per_cell` pair: shifted, mirrored, recoloured."""
    view = np.array(size)
    room = np.array(pair.first.shape[:2]) - view
    corner = rng.integers(room // CELL + 1) * CELL
    shift = np.rint(rng.normal(0, (4, 9))).astype(int) * (rng.random() < 0.2)
    other = np.clip(corner + shift, 0, room)

    def part(layer: np.ndarray, start: np.ndarray, cell: int = 1) -> np.ndarray:
        (top, left), (bottom, right) = start // cell, (start + view) // cell
        return layer[top:bottom, left:right]

    first, second = part(pair.first, corner), part(pair.second, other)
    flow = part(pair.flow, corner, CELL) + (corner - other)[::-1].astype(np.float32)
    for code, signs in ((1, (-1, 1)), (0, (1, -1))):
        if rng.random() < 0.5:
            first, second = cv2.flip(first, code), cv2.flip(second, code)
            flow = cv2.flip(flow, code) * np.array(signs, np.float32)
    if rng.random() < 0.5:
        colours = np.eye(3)[rng.permutation(3)] * rng.uniform(0.6, 1.1, 3)
        first, second = cv2.transform(first, colours), cv2.transform(second, colours)
    if rng.random() < 0.3:  # deep shadows, as in night scenes
        curve = np.rint(255 * np.linspace(0, 1, 256) ** rng.uniform(1, 2.5)).astype(np.uint8)
        first, second = cv2.LUT(first, curve), cv2.LUT(second, curve)
    if rng.random() < 0.08:  # light that changes unevenly
        gain = cv2.resize(np.exp(rng.normal(0, 0.12, (3, 4))), size[::-1]).astype(np.float32)
        second = cv2.multiply(second, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    return Pair(first, second, flow)


def still_card(rng: np.random.Generator, size: tuple[int, int]) -> Pair:
    """A plain or lettered card: where nothing shows a movement, the flow must be zero."""
    colour = rng.integers(256, size=3) * (rng.random() < 0.5)
    card = np.full((*size, 3), colour, np.uint8)
    look = Look.random(rng)
    flow = np.zeros((size[0] // CELL, size[1] // CELL, 2), np.float32)
    return Pair(look.apply(card, rng), look.apply(card, rng), flow)
