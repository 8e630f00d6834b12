"""From a shot's record to the network's inputs. Training and analysis both come through here.

Inputs are first packed: small, and in the types that they are stored in, so that they are cheap
to keep and to send to a GPU. `scaled` then makes them what the network reads.
"""

import io
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from PIL import Image

from filmgrammar.frames.choice import spread
from filmgrammar.frames.record import Record
from filmgrammar.network.blueprint import Blueprint

CHANNELS = {"frame": 3, "flow": 2, "segmentation": 4, "saliency": 1}
VECTORS = ("camera", "features")  # the inputs that are not clips
SLOW = 0.03  # frame widths a second: flow enters linearly below this, and by its logarithm above
VOC_PALETTE = np.array(
    [[128 * (n >> c & 1) + 64 * (n >> c + 3 & 1) for c in range(3)] for n in range(21)], np.uint8
)
JPEG_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    1: cv2.IMREAD_COLOR,
}

Inputs = dict[str, np.ndarray]
Size = tuple[int, ...]  # rows and columns


def channels_of(name: str) -> int:
    """A modality that a user added states its own."""
    return CHANNELS.get(name) or import_module(f"filmgrammar.modalities.entries.{name}").CHANNELS


def shot_inputs(
    record: Record, blueprint: Blueprint, rng: np.random.Generator | None = None
) -> Inputs:
    """Modalities as (C, N, H, W). With `rng`, each segment gives a random frame, not its middle."""
    inputs = {}
    for name, packed in packed_inputs(partial(fitted, record, blueprint), blueprint, rng).items():
        values = scaled(name, packed.astype(np.float32), np, is_bytes=packed.dtype == np.uint8)
        inputs[name] = values if name in VECTORS else values.transpose(3, 0, 1, 2)
    return inputs


def scaled(name: str, floats: Any, library: ModuleType, *, is_bytes: bool) -> Any:
    """Near the unit range. `library` is numpy or torch, whichever `floats` belongs to."""
    if name == "flow":
        return library.arcsinh(floats / SLOW) / 2
    return floats / 255 if is_bytes else floats


def packed_inputs(
    fit: Callable[[str, Any], np.ndarray], blueprint: Blueprint, rng: np.random.Generator | None
) -> Inputs:
    """Modalities as (N, H, W, C), with few maps repeated. `fit` is `fitted` for one record."""
    segments, candidates = blueprint.inputs.frames.segments, blueprint.inputs.frames.candidates
    inputs = {}
    for name in sorted(blueprint.reads):
        if name == "frame":
            drawn = rng.integers(candidates, size=segments) if rng else candidates // 2
            inputs[name] = fit(name, np.arange(segments) * candidates + drawn)
        else:
            found = fit(name, slice(None))
            inputs[name] = found if name in VECTORS else found[spread(segments, len(found))]
    return inputs


def fitted(record: Record, blueprint: Blueprint, name: str, picks: Any) -> np.ndarray:
    """A modality's maps at the input size. `picks` chooses among the candidate frames."""
    if name in VECTORS:
        return record[name]
    size = blueprint.model.input_height, blueprint.model.input_width
    if name == "frame":
        return _frames(record, record["candidates"].ravel()[picks], size)
    if name == "segmentation":
        return _segments(record, size)
    maps = record[name]
    return _centred(maps.reshape(*maps.shape[:3], -1), maps.shape[1:3], size)


def _frames(record: Record, slots: np.ndarray, size: Size) -> np.ndarray:
    """JPEG can be decoded at a half, a quarter or an eighth, which saves most of the work."""
    coded, offsets = record["jpeg"], record["jpeg_offsets"]
    shape = Image.open(io.BytesIO(coded[: offsets[1]].tobytes())).size[::-1]
    spare = max(1, *np.divide(shape, size))
    how = JPEG_REDUCTIONS[max(factor for factor in JPEG_REDUCTIONS if factor <= spare)]
    decoded: list[Any] = [cv2.imdecode(coded[offsets[s] : offsets[s + 1]], how) for s in slots]
    return _centred(
        np.stack([cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB) for bgr in decoded]), shape, size
    )


def _segments(record: Record, size: Size) -> np.ndarray:
    """The classes in VOC's colours, and the chance of a person. Large maps are thinned first."""
    classes = record["segmentation"]
    step = max(1, int(np.divide(classes.shape[1:], size).max() / 1.5))
    thinned = np.s_[:, step // 2 :: step, step // 2 :: step]
    colours = np.pad(VOC_PALETTE, ((0, 0), (0, 1))).take(classes[thinned], axis=0)
    colours[..., 3] = record["person"][thinned]
    return _centred(colours, classes.shape[1:], size)


def _centred(maps: np.ndarray, shape: Size, size: Size) -> np.ndarray:
    """In the proportions of `shape`, with zeros around them."""
    if maps.shape[1:3] == size:
        return maps
    factor = np.divide(size, shape).min()
    rows, columns = (max(1, round(side * factor)) for side in shape)
    top, left = (size[0] - rows) // 2, (size[1] - columns) // 2
    is_near = maps.shape[2] < 2 * columns  # then interpolation skips no pixel, and is quicker
    how = cv2.INTER_LINEAR if is_near else cv2.INTER_AREA
    clip = np.zeros((len(maps), *size, maps.shape[3]), maps.dtype)
    usable = maps if maps.dtype == np.uint8 else maps.astype(np.float32)
    for target, source in zip(clip, usable, strict=True):
        small = cv2.resize(source, (columns, rows), interpolation=how)
        target[top : top + rows, left : left + columns] = np.atleast_3d(small)
    return clip
