"""The `saliency` section."""

from pydantic import Field

from filmgrammar.params.section import Section


class SaliencyArchitecture(Section):
    encoder: str = "mobilenetv3_large_100"  # a timm model
    width: int = Field(default=16, ge=1, le=512)
    refinements: int = Field(default=4, ge=0, le=16)


class SaliencyParams(Section):
    frames: int = Field(default=2, ge=1, le=64)
    long_side: int = Field(default=160, ge=32, le=1024)
    checkpoint: str | None = None  # none: the shipped weights
    architecture: SaliencyArchitecture = SaliencyArchitecture()  # of a checkpoint without a card
