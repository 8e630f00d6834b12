"""The product's frozen encoder, run in bfloat16: faster, and about 2% from its usual features."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams
from filmgrammar.progress import track

FRAMING = Path("out/features.safetensors")


def encode_all(
    pictures: Iterable[np.ndarray], params: FeaturesParams, framing: Path | None = FRAMING
) -> np.ndarray:
    """float32 (count, size), from pictures of any sizes."""
    encoder = FeatureEncoder(params, framing)
    encoder.network.encoder.bfloat16()
    with torch.autocast(encoder.device.type, torch.bfloat16):
        features = [encoder(rgb[None]) for rgb in track(pictures, "encoding")]
    return np.concatenate(features).astype(np.float32)
