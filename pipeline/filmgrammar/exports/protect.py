"""The files that an output must not replace."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.labels.files import label_files, round_folders
from filmgrammar.shots import saved
from filmgrammar.shots.exported import CUE, CUE_TEXT
from filmgrammar.shots.table import by_a_person, is_set_aside


def check_places(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Raise InputError for a path that can't be written, or that is one of the inputs."""
    present = {}
    for path in outputs:
        folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            raise InputError(f"{path}: {folder} is not a folder that can be written. Pick another.")
        if max(len(os.fsencode(part)) for part in path.parts) > 255:
            raise InputError(f"{path}: the name is too long for a file. Choose a shorter one.")
        if path.exists():
            if not path.is_file():
                raise InputError(f"{path}: exists and is not a file. Choose another name.")
            present[_identity(path)] = path
    for source in _files_of(inputs) if present else ():
        with suppress(OSError):
            if same := present.get(_identity(source)):
                raise InputError(f"{same}: is also an input, and is kept. Choose another name.")


def check_no_work_is_lost(path: Path, kept: pd.DataFrame | None) -> None:
    """`kept` is a table whose corrections lie in other files too, and so may be replaced here."""
    suffix, held = path.suffix.lower(), None
    if not path.exists():
        return
    if suffix in saved.SUFFIXES and _holds_labels(path, kept):
        held = "a person's labels or notes"
    elif suffix in (".srt", ".vtt") and _holds_subtitles(path):
        held = "subtitles that filmgrammar didn't write"
    elif suffix == ".eaf":
        from filmgrammar.exports.elan import is_annotated

        held = "a person's annotations" if is_annotated(path) else None
    if held:
        raise InputError(f"{path}: holds {held}, and is kept. Choose another name, or delete it.")


def _files_of(inputs: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for the label files in it."""
    for path in inputs:
        yield path
        for folder in (path, *round_folders(path).values()) if path.is_dir() else ():
            yield from label_files(folder)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _holds_labels(path: Path, kept: pd.DataFrame | None) -> bool:
    try:
        table = saved.read_table(path)
    except InputError:
        # Not a table of ours as we wrote it. If it so much as names a task, it isn't ours to lose.
        with path.open("rb") as file:
            head = file.read(65536).replace(b"\0", b"").lower()
        return any(word.encode() in head for word in _TELLING_WORDS)
    notes = table.columns[table.columns.get_loc("format_version") + 1 :]
    if not (said := _said_by_people(table, notes)):
        return False
    return kept is None or not said <= _said_by_people(kept, notes.intersection(kept.columns))


# The titles by which label files, mended boundaries and lists of films are known.
_TELLING_WORDS = (*TASKS, "shot size", "framing", "motion", "left_out", "action", "split")


def _said_by_people(table: pd.DataFrame, notes: pd.Index) -> set[tuple[object, ...]]:
    theirs: dict[Task | str, pd.Series] = {task: by_a_person(table, task) for task in TASKS}
    theirs["kind"] = is_set_aside(table)
    theirs |= {name: table[name].notna() for name in notes}
    return {
        (name, film, frame, "" if pd.isna(value) else str(value))
        for name, rows in theirs.items()
        for film, frame, value in table.loc[rows, ["film", "start_frame", name]].to_numpy()
    }


def _holds_subtitles(path: Path) -> bool:
    text = path.read_bytes().replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "")
    return sum(bool(CUE_TEXT.match(words)) for *_, words in CUE.findall(text)) < text.count(" --> ")
