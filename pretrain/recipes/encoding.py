"""The product's frozen encoder, with the adaptation that pretraining made."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams
from filmgrammar.progress import track

FRAMING = Path("out/features.safetensors")


def encode_all(
    pictures: Iterable[np.ndarray], params: FeaturesParams, framing: Path | None = FRAMING
) -> np.ndarray:
    """float32 (count, size), from pictures of any sizes."""
    encoder = FeatureEncoder(params, framing)
    features = [encoder(rgb[None]) for rgb in track(pictures, "encoding")]
    return np.concatenate(features).astype(np.float32)
