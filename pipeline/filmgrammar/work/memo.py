"""Per-film results, remembered by content, params and code.

DVC deletes a stage's outputs before it reruns the stage. The memo is what lets that rerun skip
the films that did not change. It lies outside the project, so that queued experiments share it.
Deleting it changes no output.
"""

import hashlib
import json
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from filmgrammar.files import whole_file
from filmgrammar.weightfile import SHIPPED


def cache_folder() -> Path:
    return Path(os.environ.get("FILMGRAMMAR_CACHE") or user_cache_path("filmgrammar"))


def key_of(*parts: object) -> str:
    """A digest of anything that JSON can hold, or that has a telling `str`."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def content_digest(path: Path) -> str:
    status = path.stat()
    return _digest(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def weights_digest(name: str, checkpoint: str | None = None) -> list[str]:
    """Of the shipped weights whose names begin with `name`, and of a user's file if it is one."""
    files = [*sorted(SHIPPED.glob(f"{name}*")), Path(checkpoint or "").expanduser()]
    return [content_digest(file) for file in files if file.is_file()]


def remembered(key: str, make: Callable[[Path], None], *, suffix: str = "") -> tuple[Path, bool]:
    """The file that `make` writes for this key, and whether it had to be made now.

    An entry counts only while it matches the digest that was stored after it.
    """
    entry = cache_folder() / "memo" / key[:2] / f"{key}{suffix}"
    seal = entry.with_suffix(".sha256")
    if entry.is_file() and seal.is_file() and seal.read_bytes() == content_digest(entry).encode():
        return entry, False
    with whole_file(entry) as draft:
        make(draft)
    with whole_file(seal) as draft:
        draft.write_text(content_digest(entry))
    return entry, True
