"""From a shot's record to the network's inputs. Training and analysis both come through here."""

from importlib import import_module

import cv2
import numpy as np

from filmgrammar.frames.choice import spread
from filmgrammar.frames.record import Record, pictures_at
from filmgrammar.network.blueprint import Blueprint

CHANNELS = {"frame": 3, "flow": 2, "segmentation": 4, "saliency": 1}
SLOW = 0.03  # frame widths a second: flow enters linearly below this, and by its logarithm above
VOC_PALETTE = np.array(
    [[128 * (n >> c & 1) + 64 * (n >> c + 3 & 1) for c in range(3)] for n in range(21)], np.uint8
)


def channels_of(name: str) -> int:
    """A modality that a user added states its own."""
    return CHANNELS.get(name) or import_module(f"filmgrammar.modalities.entries.{name}").CHANNELS


def shot_inputs(
    record: Record, blueprint: Blueprint, rng: np.random.Generator | None = None
) -> dict[str, np.ndarray]:
    """Modalities as (C, N, H, W). With `rng`, each segment gives a random frame, not its middle."""
    inputs = {}
    for name in sorted(blueprint.reads):
        if name in CHANNELS:
            inputs[name] = _clip(_maps(name, record, rng), blueprint)
        else:
            inputs[name] = record[name].astype(np.float32)
    return inputs


def _maps(name: str, record: Record, rng: np.random.Generator | None) -> np.ndarray:
    """(count, H, W, C), as uint8 or as floats near the unit range."""
    if name == "frame":
        slots = record["candidates"]
        segments, candidates = slots.shape
        drawn = rng.integers(candidates, size=segments) if rng else candidates // 2
        return pictures_at(record, slots[np.arange(segments), drawn])
    if name == "flow":
        return np.arcsinh(record["flow"].astype(np.float32) / SLOW) / 2
    if name == "segmentation":
        return np.concatenate([VOC_PALETTE[record[name]], record["person"][..., None]], axis=-1)
    return record[name][..., None]


def _clip(maps: np.ndarray, blueprint: Blueprint) -> np.ndarray:
    """Centre the maps in the input size, in their own proportions, repeated to N frames."""
    height, width = blueprint.model.input_height, blueprint.model.input_width
    factor = min(height / maps.shape[1], width / maps.shape[2])
    rows, columns = (max(1, round(side * factor)) for side in maps.shape[1:3])
    top, left = (height - rows) // 2, (width - columns) // 2
    clip = np.zeros((len(maps), height, width, maps.shape[3]), np.float32)
    for target, source in zip(clip, maps, strict=True):
        fitted = cv2.resize(source, (columns, rows), interpolation=cv2.INTER_AREA)
        target[top : top + rows, left : left + columns] = np.atleast_3d(fitted)
    if maps.dtype == np.uint8:
        clip /= 255
    return clip[spread(blueprint.inputs.frames.segments, len(maps))].transpose(3, 0, 1, 2)
