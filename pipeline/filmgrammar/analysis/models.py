"""The trained models that label shots: the shipped ones, or a study's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from filmgrammar.classes import TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.graphs import Graph
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.card import model_file, read_model
from filmgrammar.params.frames import FramesParams
from filmgrammar.study.layout import MODELS
from filmgrammar.weightfile import SHIPPED
from filmgrammar.work.memo import content_digest, key_of

Inputs = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Model:
    blueprint: Blueprint
    probabilities: Callable[[Inputs], np.ndarray]  # of one shot


@dataclass(frozen=True)
class Models:
    networks: dict[Task, Model]  # a study may have trained one task only
    frames: FramesParams
    name: str  # as the shot table gives it


def load_models(folder: Path | None) -> Models:
    """`folder` holds the checkpoints, or is the study that does. None means the shipped ones."""
    home = SHIPPED if folder is None else folder / MODELS if (folder / MODELS).is_dir() else folder
    files = {task: model_file(home, task) for task in TASKS}
    digests = {t: content_digest(file) for t, file in files.items() if not folder or file.is_file()}
    if not digests:
        raise InputError(
            f"{folder}: holds no scale.safetensors or movement.safetensors. "
            "Give the models folder that `dvc repro` wrote."
        )
    networks = {task: _loaded(files[task], task, digest) for task, digest in digests.items()}
    frames = {network.blueprint.inputs.frames for network in networks.values()}
    if len(frames) > 1:
        raise InputError(f"{home}: its two models differ in their frames params. Train both again.")
    origin = "study" if folder else f"filmgrammar-{version('filmgrammar')}"
    return Models(networks, frames.pop(), f"{origin}+{key_of(digests)[:8]}")


@lru_cache(maxsize=8)
def _loaded(path: Path, task: Task, _digest: str) -> Model:
    """A model of the shipped design has a graph, and needs no torch."""
    blueprint, weights, _ = read_model(path, task)
    if blueprint != read_model(model_file(SHIPPED, task), task)[0]:
        return Model(blueprint, _by_torch(path, task))
    graph, (name,) = Graph(task, weights), blueprint.reads
    return Model(blueprint, lambda inputs: graph(inputs[name][None])[0])


def _by_torch(path: Path, task: Task) -> Callable[[Inputs], np.ndarray]:
    from torch.utils.data import default_collate

    from filmgrammar.device import best_device
    from filmgrammar.network.checkpoint import load_model

    network = load_model(path, task)[0].to(best_device())
    return lambda inputs: network.probabilities(default_collate([inputs]))[0].numpy()
