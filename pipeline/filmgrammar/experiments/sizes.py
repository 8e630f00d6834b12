"""How large a row's network is and how long it trains: for a laptop, or as in the paper."""

import re
import shlex
from functools import reduce
from pathlib import Path
from typing import Literal

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError

from filmgrammar.errors import InputError
from filmgrammar.experiments.rows import PAPER_MODEL, Family, Overrides, Row
from filmgrammar.study.params import Params

Size = Literal["laptop", "paper"]

PAPER_PARAMS = Path("params.paper.txt")

LAPTOP: Overrides = {
    "frames.segments": 8,
    "flow.frames": 8,
    "segmentation.frames": 4,
    "saliency.frames": 4,
    "model.width": 8,
    "model.hidden": 256,
    "model.dropout": 0.3,
    "model.input_height": 27,
    "model.input_width": 48,
    "train.epochs": 20,
    "train.batch_size": 16,
    "train.optimizer": "adamw",
    "train.learning_rate": 0.002,
    "train.weight_decay": 0.05,
    "train.milestones": [],
}
LAPTOP_FAMILIES: dict[Family, Overrides] = {
    "histograms": {
        "model.input_height": 36,
        "model.input_width": 64,
        "train.epochs": 30,
        "train.learning_rate": 0.005,
    },
    "resnet50": {
        "model.input_height": 72,
        "model.input_width": 128,
        "model.frozen_stages": 5,
        "model.sampled_frames": 3,
        "train.epochs": 12,
        "train.random_frames": False,  # so that the frozen stages meet few different pictures
    },
}


def overrides_of(row: Row, size: Size, paper_params: Path = PAPER_PARAMS) -> Overrides:
    """Our model has one size: the study's own params. No row starts from the shipped models."""
    if row.family == "ours":
        shape: Overrides = {"model.architecture": "lwsrnet"}
    elif size == "laptop":
        shape = PAPER_MODEL | LAPTOP | LAPTOP_FAMILIES.get(row.family, {})
    else:
        shape = PAPER_MODEL | read_overrides(paper_params)
        shape.setdefault("model.sampled_frames", shape.get("frames.segments", 16))
    return shape | {"train.init": None} | row.changes


def read_overrides(path: Path) -> Overrides:
    """A file of `-S name=value`."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. `filmgrammar init .` writes it.")
    try:
        words = shlex.split(path.read_text("utf-8-sig"), comments=True)
        pairs = [word.partition("=") for word in words if word not in ("-S", "--set-param")]
        for name, equals, _ in pairs:
            if not equals or not re.fullmatch(r"[\w.]+", name):
                raise ValueError(f"found {name}")
        return {name: YAML(typ="safe").load(value) for name, _, value in pairs}
    except (ValueError, YAMLError) as error:
        raise InputError(
            f"{path}: must be UTF-8 text of `-S name=value` only ({error})."
        ) from error


def changed(params: Params, overrides: Overrides) -> Params:
    """The params that an experiment with these overrides will see."""
    values = params.model_dump()
    for dotted, value in overrides.items():
        *sections, name = dotted.split(".")
        reduce(lambda section, key: section.setdefault(key, {}), sections, values)[name] = value
    try:
        return Params.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InputError(
            f"params.yaml does not fit the tables' params: {place} {fault['msg']}. "
            f"Mend it, or {PAPER_PARAMS}."
        ) from error
