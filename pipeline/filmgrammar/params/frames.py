"""The `frames` section: what is kept of each shot."""

from pydantic import Field

from filmgrammar.params.section import Section


class FramesParams(Section):
    segments: int = Field(default=8, ge=1, le=64)
    candidates: int = Field(default=3, ge=1, le=16)
    long_side: int = Field(default=320, ge=64, le=1920)
    track_rate: float = Field(default=12.0, ge=1, le=60)
