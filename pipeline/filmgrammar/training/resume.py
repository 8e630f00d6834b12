"""The state after each epoch, from which a killed run goes on.

It lies beside the memo: DVC deletes a stage's outputs before it runs the stage again, and a
queued experiment's copy of the project is deleted too.
"""

import pickle
from pathlib import Path
from typing import Any

import torch

from filmgrammar.files import whole_file
from filmgrammar.progress import say
from filmgrammar.training.step import Step
from filmgrammar.work.memo import TRAININGS, beside_memo


def state_file(key: str) -> Path:
    return beside_memo(TRAININGS) / f"{key}.pt"


def save(path: Path, step: Step, history: dict[str, Any]) -> None:
    if step.fabric.is_global_zero:
        parts = {name: part.state_dict() for name, part in step.parts().items()}
        with whole_file(path) as draft:
            torch.save({"history": history, **parts}, draft)


def restore(path: Path, step: Step) -> dict[str, Any]:
    """Bring `step` to the saved state, and return the history, which is empty if there is none."""
    state = step.fabric.broadcast(_read(path) if step.fabric.is_global_zero else None)
    if state is None:
        return {}
    for name, part in step.parts().items():
        part.load_state_dict(state[name])
    return state["history"]


def _read(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
        say(f"{path} is damaged, so training starts again.")
        return None
