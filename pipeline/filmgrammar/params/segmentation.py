"""The `segmentation` section."""

from pydantic import Field, PositiveInt

from filmgrammar.params.section import Section


class SegmentationArchitecture(Section):
    """The arguments of `smp.Unet`. With fewer than five widths the decoder stops early."""

    encoder: str = "resnet34"
    decoder_channels: tuple[PositiveInt, ...] = Field(
        default=(256, 128, 64, 32, 16), min_length=1, max_length=5
    )


class SegmentationParams(Section):
    frames: int = Field(default=2, ge=1, le=64)
    long_side: int = Field(default=224, ge=32, le=1024)
    checkpoint: str | None = None  # none: the shipped weights
    # of a checkpoint without a card
    architecture: SegmentationArchitecture = SegmentationArchitecture()
