"""The `features` section: what the Scale Branch's frozen encoder is and what it looks at."""

from typing import Literal

from pydantic import Field

from filmgrammar.params.section import Section


class FeaturesParams(Section):
    encoder: Literal["dinov2", "resnet50"] = "dinov2"  # resnet50 is the paper's
    frames: int = Field(default=3, ge=1, le=16)  # of each shot, evenly spread; the paper takes 1
    # dinov2 looks at the middle frame alone if its guess at the scale is likelier than this.
    sure: float = Field(default=0.6, ge=0, le=1)
