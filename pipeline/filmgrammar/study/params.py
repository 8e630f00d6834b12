"""params.yaml, whole. Every stage reads all of it, so a bad param stops the first one to run."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, ValidationError, ValidationInfo, field_validator
from ruamel.yaml import YAML, YAMLError

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.network.blueprint import Blueprint, InputParams, needed_modalities
from filmgrammar.params.data import DataParams
from filmgrammar.params.evaluate import EvaluateParams
from filmgrammar.params.labels import LabelsParams
from filmgrammar.params.machine import MachineParams
from filmgrammar.params.manifest import ManifestParams
from filmgrammar.params.model import ModelParams
from filmgrammar.params.sample import SampleParams
from filmgrammar.params.shots import ShotsParams
from filmgrammar.params.train import TrainParams


def _is_study(path: Path) -> bool:
    """Other DVC projects have a params.yaml too, but none with `films` in a `data` section."""
    text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    section = re.search(r"(?m)^data:.*(?:\n(?:[ #].*)?$)*", text)
    return bool(section and re.search(r"(?m)(?:^ |[{,]) *films:", section[0]))


class Params(InputParams):
    model_config = ConfigDict(validate_default=True)

    data: DataParams = DataParams()
    labels: LabelsParams = LabelsParams()
    sample: SampleParams = SampleParams()
    shots: ShotsParams = ShotsParams()
    manifest: ManifestParams = ManifestParams()
    model: ModelParams = ModelParams()
    train: TrainParams = TrainParams()
    evaluate: EvaluateParams = EvaluateParams()
    machine: MachineParams = MachineParams()

    @classmethod
    def load(cls, path: Path = Path("params.yaml")) -> "Params":
        try:
            return cls.model_validate(YAML(typ="safe").load(path) or {})
        except YAMLError as error:
            raise InputError(f"{path}: not valid YAML. {error}") from error
        except ValidationError as error:
            faults = [f"{path}: {cls._explain(dict(fault))}" for fault in error.errors()]
            raise InputError("\n".join(faults)) from error

    @classmethod
    def nearby(cls, path: Path = Path("params.yaml")) -> "Params":
        """For commands: the params of the study that they are run in, or else the defaults."""
        return cls.load(path) if _is_study(path) else cls()

    def blueprint(self, task: Task) -> Blueprint:
        inputs = InputParams(**{name: getattr(self, name) for name in InputParams.model_fields})
        classes = self.labels.classes(task)
        return Blueprint(task=task, classes=classes, model=self.model, inputs=inputs)

    def needed(self) -> set[str]:
        return needed_modalities(self.model, self.train.tasks)

    @field_validator("flow", "segmentation", "saliency", "features")
    @classmethod
    def _within_the_kept_frames(cls, section: Any, info: ValidationInfo) -> Any:
        """So that `frames.segments` can be lowered by itself."""
        if not (kept := info.data.get("frames")):
            return section
        most = kept.segments * (1 if info.field_name == "flow" else kept.candidates)
        return section.model_copy(update={"frames": min(section.frames, most)})

    @classmethod
    def _explain(cls, fault: dict[str, Any]) -> str:
        place = [str(part) for part in fault["loc"]]
        key, cause = ".".join(place), fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            known = cls().model_dump()
            for part in place[:-1]:
                known = known[part]
            near = get_close_matches(place[-1], known, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"Use one of {', '.join(known)}."
            return f"{key} is not a param. {hint}"
        if fault["type"] == "value_error":
            return f"{key}: {cause}." if key else f"{cause}."
        return f"{key} is {fault['input']!r}. {cause.replace('Input should', 'It should')}."
