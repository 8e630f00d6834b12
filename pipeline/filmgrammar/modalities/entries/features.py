"""`features`: (frames, size), from the Scale Branch's frozen encoder."""

from collections.abc import Callable

import numpy as np

from filmgrammar.frames.record import Entries, Record, pictures_at, spread_slots
from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams


def build(params: FeaturesParams) -> Callable[[Record], Entries]:
    encode = FeatureEncoder(params)

    def entries(record: Record) -> Entries:
        slots, places = np.unique(spread_slots(record, params.frames), return_inverse=True)
        return {"features": encode(pictures_at(record, slots))[places]}

    return entries
