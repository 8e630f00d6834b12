"""The `manifest` section."""

from pydantic import Field, PositiveInt

from filmgrammar.params.section import Section


class ManifestParams(Section):
    ratio: tuple[PositiveInt, PositiveInt, PositiveInt] = (9, 2, 8)  # train, val, test
    folds: int | None = Field(default=None, ge=2, le=1000)  # cross-validate by film
    seed: int = Field(default=0, ge=0)
    min_frames: int = Field(default=4, ge=1)
