"""The trained models that label shots: the shipped ones, or a study's."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from filmgrammar.classes import TASKS, Task
from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.network.checkpoint import load_model, model_file
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.params.frames import FramesParams
from filmgrammar.study.layout import MODELS
from filmgrammar.weightfile import SHIPPED
from filmgrammar.work.memo import content_digest, key_of


@dataclass(frozen=True)
class Models:
    networks: dict[Task, LWSRNet]  # a study may have trained one task only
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
def _loaded(path: Path, task: Task, _digest: str) -> LWSRNet:
    return load_model(path, task)[0].to(best_device())
