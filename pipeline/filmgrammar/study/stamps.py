"""Stamps: small files through which DVC sees the code and weights of each stage.

A stage depends on its stamp rather than on the files themselves, which lie in another place in
each installation. A stamp holds no such place, so it changes only when their bytes do.
"""

import re
from pathlib import Path

from filmgrammar.study.links import linked_films
from filmgrammar.work.code import PACKAGE, files_used
from filmgrammar.work.memo import content_digest

STAMPS = Path("data/stamps")

# dvc.yaml, params.yaml and stages/: a wheel carries them, and a checkout has them at its root.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]

CHECKS = PACKAGE / "training" / "preflight.py"  # changes no output
ALL_PARAMS = PACKAGE / "study" / "params.py"  # imports every section, only to check it


def stage_scripts() -> dict[str, Path]:
    return {script.stem: script for script in sorted(PROJECT.glob("stages/[!_]*.py"))}


def stamps() -> dict[Path, bytes]:
    """Each stamp's path and text: a line for each file that it stands for, with its digest."""
    files = {f"{stage}.code": _sources(script) for stage, script in stage_scripts().items()}
    for weights in PACKAGE.glob("weights/[!.]*"):
        files.setdefault(re.sub(r"[.-].*", ".weights", weights.name), set()).add(weights)
    texts = {STAMPS / name: b"".join(sorted(map(_line, used))) for name, used in files.items()}
    return texts | {STAMPS / "films.links": linked_films()}


def write_stamps() -> None:
    STAMPS.mkdir(parents=True, exist_ok=True)
    for path, text in stamps().items():
        path.write_bytes(text)


def _sources(script: Path) -> set[Path]:
    used = files_used(script, stop_at=[CHECKS, ALL_PARAMS]) - {CHECKS}
    return used | set(PACKAGE.glob(f"params/{script.name}"))


def _line(file: Path) -> bytes:
    name = file.relative_to(PROJECT if file.parent == PROJECT / "stages" else PACKAGE)
    return f"{name.as_posix()} {content_digest(file)}\n".encode()
