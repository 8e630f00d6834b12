"""A shot's record: named arrays. `frames` starts it, and each modality adds to it."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from filmgrammar.frames.choice import spread
from filmgrammar.video.size import scaled_size

Record = Mapping[str, np.ndarray]
Entries = dict[str, np.ndarray]

JPEG_QUALITY = 88


def pack_pictures(pictures: Iterable[np.ndarray | None]) -> Entries:
    """RGB pictures as JPEGs, end to end. None leaves a slot empty."""
    coded = [np.zeros(0, np.uint8) if rgb is None else _jpeg(rgb) for rgb in pictures]
    return {"jpeg": np.concatenate(coded), "jpeg_offsets": np.cumsum([0, *map(len, coded)])}


def _jpeg(rgb: np.ndarray) -> np.ndarray:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]


def pictures_at(record: Record, slots: Iterable[int], long_side: int | None = None) -> np.ndarray:
    """The kept pictures in the given slots, as uint8 RGB (count, H, W, 3)."""
    coded, offsets = record["jpeg"], record["jpeg_offsets"]
    pictures = [
        np.asarray(cv2.imdecode(coded[offsets[slot] : offsets[slot + 1]], cv2.IMREAD_COLOR_RGB))
        for slot in slots
    ]
    return np.stack([resized(picture, long_side) if long_side else picture for picture in pictures])


def spread_slots(record: Record, count: int) -> np.ndarray:
    """The slots of `count` pictures spread evenly over the shot."""
    slots = record["candidates"].ravel()
    return slots[spread(count, len(slots))]


def resized(picture: np.ndarray, long_side: int) -> np.ndarray:
    """The picture with the given long side, in its own proportions."""
    height, width = picture.shape[:2]
    filtering = cv2.INTER_AREA if long_side < max(width, height) else cv2.INTER_LINEAR
    return cv2.resize(picture, scaled_size(width, height, long_side), interpolation=filtering)
