"""`saliency`: (frames, h, w), 0 to 255."""

from collections.abc import Callable

from filmgrammar.frames.record import Entries, Record, pictures_at, spread_slots
from filmgrammar.modalities.saliency.estimate import SaliencyEstimator
from filmgrammar.params.saliency import SaliencyParams


def build(params: SaliencyParams) -> Callable[[Record], Entries]:
    estimate = SaliencyEstimator(params)

    def entries(record: Record) -> Entries:
        slots = spread_slots(record, params.frames)
        return {"saliency": estimate(pictures_at(record, slots, params.long_side))}

    return entries
