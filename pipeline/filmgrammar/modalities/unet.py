"""The segmentation network."""

from collections.abc import Sequence

import segmentation_models_pytorch as smp
from torch import nn

from filmgrammar.modalities.voc import VOC_CLASSES

ENCODER_DEPTH = 5
ADVICE = (
    "It must be an smp.Unet with VOC's 21 classes; name its encoder and decoder_channels"
    " under segmentation.architecture."
)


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
