"""Writing a shot table in the format that a file's extension names, without harming any file."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.exports.tables import write_csv, write_json, write_parquet
from filmgrammar.files import whole_file
from filmgrammar.shots.saved import read_table

WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": write_csv,
    ".json": write_json,
    ".parquet": write_parquet,
}


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Raise InputError, before any work is done, for an output that can't or mustn't be written."""
    for path in outputs:
        if path.suffix.lower() not in WRITERS:
            raise InputError(f"{path}: unknown format. End its name in {', '.join(WRITERS)}.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            raise InputError(f"{path}: {folder} is not a folder that can be written. Pick another.")
        if not path.exists():
            continue
        if not path.is_file():
            raise InputError(f"{path}: exists and is not a file. Choose another name.")
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path}: is also an input, and is kept. Choose another name.")
        if _holds_labels(path):
            raise InputError(f"{path}: holds a person's labels, and is kept. Choose another name.")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write the file whole or not at all."""
    check_outputs([path], [])
    with whole_file(path) as draft:
        WRITERS[path.suffix.lower()](table, draft)


def _holds_labels(path: Path) -> bool:
    try:
        table = read_table(path)
    except InputError:
        # Not a table of ours as we wrote it. If it so much as names a task, it isn't ours to lose.
        with path.open("rb") as file:
            head = file.read(4096).replace(b"\0", b"").lower()
        return any(task.encode() in head for task in TASKS)
    return any((table[t].fillna("") != table[f"{t}_guess"].fillna("")).any() for t in TASKS)
