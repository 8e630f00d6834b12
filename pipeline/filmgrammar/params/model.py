"""The `model` section: the shape of LWSRNet."""

from typing import Literal, Self

from pydantic import Field, model_validator

from filmgrammar.classes import Task
from filmgrammar.params.section import Section

Modality = Literal["frame", "flow", "segmentation", "saliency"]
Branch = Literal["movement", "scale", "camera"]
BRANCH_INPUTS = {"movement": "frame", "scale": "features", "camera": "camera"}


class TaskParts(Section):
    """With no modalities there is no LMF and no backbone, and the branches decide alone."""

    modalities: tuple[Modality, ...]
    branches: tuple[Branch, ...]

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not self.modalities and not self.branches:
            raise ValueError("name at least one modality or branch")
        if any(len(set(names)) < len(names) for names in (self.modalities, self.branches)):
            raise ValueError("name each modality and branch once")
        return self


class ModelParams(Section):
    backbone: Literal["c3d", "r3d", "r2plus1d"] = "c3d"
    depth: int = Field(default=3, ge=1, le=5)
    width: int = Field(default=8, ge=4, le=256)  # D, the channels that leave the LMF
    input_height: int = Field(default=36, ge=16, le=1080)
    input_width: int = Field(default=64, ge=16, le=1920)
    hidden: int = Field(default=256, ge=8, le=8192)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    scale: TaskParts = TaskParts(
        modalities=("frame", "segmentation", "saliency"), branches=("scale",)
    )
    movement: TaskParts = TaskParts(modalities=("frame", "flow"), branches=("movement", "camera"))

    def parts(self, task: Task) -> TaskParts:
        return self.scale if task == "scale" else self.movement
