"""`segmentation`: each pixel's VOC class. `person`: its chance of being a person, 0 to 255."""

from collections.abc import Callable

import numpy as np

from filmgrammar.frames.record import Entries, Record, pictures_at, spread_slots
from filmgrammar.modalities.segmentation import PERSON, Segmenter
from filmgrammar.params.segmentation import SegmentationParams


def build(params: SegmentationParams) -> Callable[[Record], Entries]:
    segment = Segmenter(params)

    def entries(record: Record) -> Entries:
        chances = segment(
            pictures_at(record, spread_slots(record, params.frames), params.long_side)
        )
        return {
            "segmentation": chances.argmax(axis=-1).astype(np.uint8),
            "person": (chances[..., PERSON] * 255).round().astype(np.uint8),
        }

    return entries
