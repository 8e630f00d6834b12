"""Noticing that a checkpoint which a param names has changed, or is about to be deleted."""

from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.study.layout import FOLDS, MODELS
from filmgrammar.work.memo import content_digest


def checkpoint_digests(named: str | None) -> list[str]:
    """Of a file, or of a folder's models. A name such as `shipped` gives none."""
    if not named or not (path := Path(named).expanduser()).exists():
        return []
    files = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
    return [content_digest(file) for file in files]


def check_place(named: str | None, watched: Path) -> None:
    """For a stage ahead of `train`, whose outputs are gone before it can say anything."""
    if not named:
        return
    path = Path(named).expanduser().resolve()
    for output in (MODELS, FOLDS):
        if path.is_relative_to(output.resolve()):
            raise InputError(
                f"{named}: DVC writes over {output}/ when it trains. Copy this into {watched}/, "
                "and name the copy."
            )
    if path.exists() and not path.is_relative_to(watched.resolve()):
        say(
            f"DVC will not notice if {named} changes. Keep it in {watched}/, or set "
            "data.checkpoints to its folder."
        )
