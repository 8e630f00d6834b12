"""The `sample` section: the rendered films that stand in until a study has its own."""

from pydantic import Field

from filmgrammar.params.section import Section


class SampleParams(Section):
    films: int = Field(default=10, ge=3, le=1000)
    shots: int = Field(default=32, ge=8, le=1000)  # in each film; 8 hold every class once
    shot_frames: int = Field(default=20, ge=6, le=240)  # on average
    long_side: int = Field(default=320, ge=64, le=1920, multiple_of=32)
    seed: int = Field(default=0, ge=0)
