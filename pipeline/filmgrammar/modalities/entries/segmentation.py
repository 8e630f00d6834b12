"""`segmentation`: each pixel's VOC class. `person`: its chance of being a person, 0 to 255."""

from collections.abc import Callable

from filmgrammar.frames.record import Entries, Record, pictures_at, spread_slots
from filmgrammar.modalities.segmentation import Segmenter
from filmgrammar.params.segmentation import SegmentationParams


def build(params: SegmentationParams) -> Callable[[Record], Entries]:
    segment = Segmenter(params)

    def entries(record: Record) -> Entries:
        found = segment(pictures_at(record, spread_slots(record, params.frames), params.long_side))
        return {"segmentation": found.classes, "person": found.person}

    return entries
