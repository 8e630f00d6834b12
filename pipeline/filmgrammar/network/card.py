"""Finding a trained model and reading what it is, without importing torch."""

from pathlib import Path

import numpy as np
from pydantic import ValidationError

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.weightfile import Card, load_weights


def model_file(folder: Path, task: Task) -> Path:
    return folder / f"{task}.safetensors"


def read_model(path: Path, task: Task) -> tuple[Blueprint, dict[str, np.ndarray], Card]:
    arrays, card = load_weights(path, kind=task)
    try:
        return Blueprint.model_validate(card.get("blueprint")), arrays, card
    except ValidationError as error:
        fault = error.errors()[0]
        raise foreign_model(path, task, fault["msg"] if fault["loc"] else "no card") from error


def foreign_model(path: Path, task: Task, cause: str) -> InputError:
    return InputError(
        f"{path}: not a {task} model of this filmgrammar ({cause.removeprefix('Value error, ')}). "
        "Use one that `dvc repro` trained."
    )
