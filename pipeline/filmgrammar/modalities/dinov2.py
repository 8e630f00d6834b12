"""DINOv2-small, cut to ten blocks and adapted to see how a picture is framed."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from filmgrammar.classes import SCALES
from filmgrammar.graphs import Graph
from filmgrammar.modalities.pretrained import DINOV2, read_pretrained
from filmgrammar.weightfile import load_weights, shipped

BLOCKS, ALL_BLOCKS = 10, 12  # the last two add nothing to framing
WIDTH = 384
POOLED = 2 * WIDTH  # the class token and the mean patch
SIZE = POOLED + len(SCALES)

PATCH = 14
TRAINED_GRID = 37  # patches along each side
ROWS = 9  # scale is judged against the frame's height, so a head of one scale has one size
MOST_COLUMNS = 27  # beyond 3:1 there are fewer rows instead
MOST_GAIN = 3.0
LEVELS = 63  # of a weight, each way: with 127, x86 processors that lack VNNI overflow


def grid_of(height: int, width: int) -> tuple[int, int]:
    """Rows and columns of patches for a picture of these proportions."""
    patch = max(height / ROWS, width / MOST_COLUMNS)
    return max(1, round(height / patch)), max(1, round(width / patch))


def prepared(rgb: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
    """Grey, from 0 to 1, and brightened if dark: colour and exposure say nothing of scale."""
    rows, columns = grid
    grey: np.ndarray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) / 255
    filtering = cv2.INTER_AREA if len(grey) >= rows * PATCH else cv2.INTER_LINEAR
    grey = cv2.resize(grey, (columns * PATCH, rows * PATCH), interpolation=filtering)
    gain = 0.9 / np.clip(np.quantile(grey, 0.99), 0.9 / MOST_GAIN, 0.9)
    return np.minimum(grey * np.float32(gain), 1)


def own_weights() -> dict[str, np.ndarray]:
    """DINOv2's, under the names that the framing network gives them."""
    dropped = tuple(f"blocks.{block}." for block in range(BLOCKS, ALL_BLOCKS))
    downloaded = read_pretrained(DINOV2).items()
    return {f"encoder.{name}": array for name, array in downloaded if not name.startswith(dropped)}


def adapted_weights(framing: Path | None = None) -> dict[str, np.ndarray]:
    """With what pretraining learnt: `<layer>.up` times `<layer>.down` is added to a weight."""
    weights = own_weights()
    learnt, _ = load_weights(framing or shipped("features"), kind="features")
    for name, array in learnt.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            change = array.astype(np.float32) @ learnt[f"{layer}.down"].astype(np.float32)
            weights[f"{layer}.weight"] += change
        elif part != "down":
            weights[name] = array.astype(np.float32) if array.dtype == np.float16 else array
    return weights


def in_eight_bits(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each matrix of the blocks becomes `<layer>.levels` times `<layer>.step`, transposed."""
    rounded = dict(weights)
    for name, matrix in weights.items():
        if name.startswith("encoder.blocks.") and matrix.ndim == 2:
            layer, step = name.removesuffix(".weight"), np.abs(matrix).max(axis=1) / LEVELS + 1e-12
            levels = np.rint(rounded.pop(name) / step[:, None]).astype(np.int8)
            rounded |= {f"{layer}.levels": cv2.transpose(levels), f"{layer}.step": step}
    return rounded


class FramingGraph:
    """The framing network on a CPU, where its blocks multiply in 8 bits. One picture a call."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        bound = in_eight_bits(weights)
        self._trained_positions = bound.pop("encoder.pos_embed")[0]
        self._graph = Graph("features", bound)
        self._positions = cache(self._resized_positions)

    def __call__(self, grey: np.ndarray) -> np.ndarray:
        return self._graph(grey, self._positions(*(side // PATCH for side in grey.shape[1:])))

    def _resized_positions(self, rows: int, columns: int) -> np.ndarray:
        """timm resizes them by torch's antialiased bicubic filter, which is Pillow's."""
        unit = Image.fromarray(np.eye(TRAINED_GRID, dtype=np.float32))
        down, across = (
            np.asarray(unit.resize((TRAINED_GRID, side), Image.Resampling.BICUBIC))
            for side in (rows, columns)
        )
        first, grid = self._trained_positions[:1], self._trained_positions[1:]
        grid = across @ (down @ grid.reshape(TRAINED_GRID, -1)).reshape(rows, TRAINED_GRID, WIDTH)
        return np.vstack([first, *grid])[None]
