"""The `evaluate` section."""

from pydantic import Field

from filmgrammar.params.section import Section


class EvaluateParams(Section):
    resamples: int = Field(default=2000, ge=100, le=100_000)
    sheet_shots: int = Field(default=24, ge=0, le=200)
