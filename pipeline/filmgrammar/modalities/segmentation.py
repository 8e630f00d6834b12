"""What each pixel shows, in PASCAL VOC's 21 classes."""

from collections.abc import Sequence

import numpy as np
import segmentation_models_pytorch as smp
from torch import Tensor, nn

from filmgrammar.device import best_device
from filmgrammar.modalities.checkpoint import load_network
from filmgrammar.modalities.tensors import (
    ENCODER_STRIDE,
    as_tensor,
    in_batches,
    resized,
    standardized,
    stretched,
)
from filmgrammar.params.segmentation import SegmentationParams

VOC_CLASSES = (
    "background", "aeroplane", "bicycle", "bird", "boat", "bottle", "bus",
    "car", "cat", "chair", "cow", "diningtable", "dog", "horse",
    "motorbike", "person", "pottedplant", "sheep", "sofa", "train", "tvmonitor",
)  # fmt: skip
PERSON = VOC_CLASSES.index("person")
ENCODER_DEPTH = 5


def build_unet(
    encoder: str, decoder_channels: Sequence[int], pretrained: bool = False
) -> nn.Module:
    """An `smp.Unet` with a decoder block per width: three give logits at quarter size."""
    blocks = len(decoder_channels)
    unet = smp.Unet(
        encoder,
        encoder_weights="imagenet" if pretrained else None,
        decoder_channels=[*decoder_channels, *[decoder_channels[-1]] * (ENCODER_DEPTH - blocks)],
        classes=len(VOC_CLASSES),
    )
    del unet.decoder.blocks[blocks:]
    return unet


class Segmenter:
    def __init__(self, params: SegmentationParams) -> None:
        advice = (
            "It must be an smp.Unet with VOC's 21 classes; name its encoder and decoder_channels"
            " under segmentation.architecture."
        )
        self.network = load_network(
            "segmentation", params.checkpoint, build_unet, params.architecture.model_dump(), advice
        )

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B,H,W,3) -> float32 probabilities (B,H,W,21)."""
        out = np.empty((*pictures.shape[:3], len(VOC_CLASSES)), np.float32)
        return in_batches(self._probabilities, pictures, out=out)

    def _probabilities(self, pictures: np.ndarray) -> Tensor:
        batch = stretched(standardized(as_tensor(pictures, best_device())), ENCODER_STRIDE)
        return resized(self.network(batch).softmax(1), pictures.shape[1:3]).permute(0, 2, 3, 1)
