"""Saliency maps of pictures."""

import numpy as np
from torch import Tensor

from filmgrammar.device import best_device
from filmgrammar.modalities.checkpoint import load_network
from filmgrammar.modalities.saliency.r3net import R3Net
from filmgrammar.modalities.tensors import (
    ENCODER_STRIDE,
    as_tensor,
    in_batches,
    resized,
    standardized,
    stretched,
)
from filmgrammar.params.saliency import SaliencyParams


class SaliencyEstimator:
    def __init__(self, params: SaliencyParams) -> None:
        advice = (
            "It must be filmgrammar's R3Net; name its encoder, width and refinements under"
            " saliency.architecture."
        )
        self.network = load_network(
            "saliency", params.checkpoint, R3Net, params.architecture.model_dump(), advice
        )

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B,H,W,3) -> uint8 (B,H,W), 255 on the subject."""
        return in_batches(self._levels, pictures, out=np.empty(pictures.shape[:3], np.uint8))

    def _levels(self, pictures: np.ndarray) -> Tensor:
        batch = stretched(standardized(as_tensor(pictures, best_device())), ENCODER_STRIDE)
        logits = resized(self.network(batch)[-1], pictures.shape[1:3])
        return (logits[:, 0].sigmoid() * 255).round().byte()
