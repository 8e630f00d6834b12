"""Noticing that a checkpoint which a param names has changed."""

from pathlib import Path

from filmgrammar.progress import say
from filmgrammar.work.memo import content_digest


def checkpoint_digests(named: str | None, watched: Path) -> list[str]:
    """Of a file, or of a folder's models. A name such as `shipped` gives none."""
    if not named or not (path := Path(named).expanduser()).exists():
        return []
    if not path.resolve().is_relative_to(watched.resolve()):
        say(
            f"DVC will not notice if {named} changes. Keep it in {watched}/, or set "
            "data.checkpoints to its folder."
        )
    files = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
    return [content_digest(file) for file in files]
