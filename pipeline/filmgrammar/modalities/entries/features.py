"""`features`: (frames, size), from the Scale Branch's frozen encoder."""

from collections.abc import Callable

from filmgrammar.frames.record import Entries, Record
from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams


def build(params: FeaturesParams) -> Callable[[Record], Entries]:
    encoder = FeatureEncoder(params)
    return lambda record: {"features": encoder.of_shot(record)}
