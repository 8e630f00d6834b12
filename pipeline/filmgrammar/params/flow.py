"""The `flow` section."""

from pydantic import Field

from filmgrammar.params.section import Section


class FlowParams(Section):
    frames: int = Field(default=8, ge=1, le=64)
    long_side: int = Field(default=192, ge=32, le=1024)
    model: str = "shipped"  # or dis, or a ptlflow model such as flownet2
    checkpoint: str | None = None  # a path, or for a ptlflow model also a name such as things
    stored_side: int = Field(default=64, ge=16, le=1024)  # the long side that flow is kept at
