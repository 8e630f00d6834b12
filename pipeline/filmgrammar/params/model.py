"""The `model` section: which network, and its shape."""

from collections.abc import Iterable
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from filmgrammar.baselines.registry import BASELINES
from filmgrammar.classes import Task
from filmgrammar.params.section import Section

BRANCH_INPUTS = {"movement": "frame", "scale": "features", "camera": "camera"}


def _files(folder: str) -> set[str]:
    """Backbones and modalities are known by their files, so that adding one takes no list."""
    return {module.name for module in iter_modules([str(Path(__file__).parents[1] / folder)])}


def _among(name: str, known: Iterable[str]) -> str:
    if name not in (known := list(known)):
        raise ValueError(f"{name!r} is not one of {', '.join(known)}")
    return name


def _modality(name: str) -> str:
    maps = _files("modalities/entries") - set(BRANCH_INPUTS.values())
    return _among(name, ["frame", *sorted(maps)])


Architecture = Annotated[str, AfterValidator(lambda name: _among(name, ["lwsrnet", *BASELINES]))]
Backbone = Annotated[
    str, AfterValidator(lambda name: _among(name, sorted(_files("network/backbones"))))
]
Modality = Annotated[str, AfterValidator(_modality)]
Branch = Literal["movement", "scale", "camera"]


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
    architecture: Architecture = "lwsrnet"
    backbone: Backbone = "c3d"
    depth: int = Field(default=3, ge=1, le=5)
    width: int = Field(default=8, ge=4, le=256)  # D, the channels that leave the LMF
    input_height: int = Field(default=36, ge=16, le=1080)
    input_width: int = Field(default=64, ge=16, le=1920)
    hidden: int = Field(default=256, ge=8, le=8192)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    frozen_stages: int = Field(default=0, ge=0, le=5)  # of a baseline's ResNet50
    sampled_frames: int = Field(default=3, ge=1, le=64)  # that a 2D baseline sees
    scale: TaskParts = TaskParts(
        modalities=("frame", "segmentation", "saliency"), branches=("scale",)
    )
    movement: TaskParts = TaskParts(modalities=("frame", "flow"), branches=("movement", "camera"))

    def parts(self, task: Task) -> TaskParts:
        return self.scale if task == "scale" else self.movement

    def reads(self, task: Task) -> set[str]:
        """The names of the task's inputs. A baseline has its own, whatever the task."""
        if self.architecture in BASELINES:
            return set(BASELINES[self.architecture].reads)
        parts = self.parts(task)
        return {*parts.modalities, *(BRANCH_INPUTS[name] for name in parts.branches)}
