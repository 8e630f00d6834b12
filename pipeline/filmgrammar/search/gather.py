"""One table from the tables and folders that a command is given, with a person's corrections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.search.corrections import with_label_files, with_typed_labels
from filmgrammar.search.mended import warn_if_mended
from filmgrammar.search.words import data_folder, label_folder
from filmgrammar.shots.saved import SUFFIXES, NotATableError, joined, read_columns
from filmgrammar.shots.table import by_a_person

_SAME_SHOT = ["film", "source", "start_frame", "end_frame"]


@dataclass(frozen=True)
class Gathered:
    table: pd.DataFrame
    inputs: list[Path]  # the tables, label files and films, none of which an output may replace


def gather(paths: Sequence[Path], labels: Path | None, *, no_labels: bool = False) -> Gathered:
    """Without `labels`, those of the current folder count, as `review` saves them there."""
    if labels and no_labels:
        raise InputError("--labels and --no-labels contradict each other. Give one of them.")
    files: dict[Path, pa.Table] = {}
    for path in paths:
        files |= _tables_in(path) if path.is_dir() else {path: read_columns(path)}
    table = with_typed_labels(joined(files)).reset_index(drop=True)
    if len(files) > 1:
        table = _each_shot_once(table)
    if labels:
        table = with_label_files(table, labels)
    elif not no_labels and (labels := label_folder()):
        try:
            table = with_label_files(table, labels)
        except InputError as error:
            raise InputError(f"{error}\nOr leave the labels out, with --no-labels.") from error
    if not no_labels:
        warn_if_mended(table, data_folder("edits"))
    films = map(Path, table["source"].dropna().unique())
    return Gathered(table, [*files, *([labels] if labels else []), *films])


def _tables_in(folder: Path) -> dict[Path, pa.Table]:
    tables, others = {}, []
    for path in _candidates(folder):
        try:
            if path.suffix.lower() not in (".parquet", ".xlsx") and not _mentions_frames(path):
                raise NotATableError(path, "no header")
            tables[path] = read_columns(path)
        except NotATableError:
            others.append(path)
    if not tables:
        raise InputError(
            f"{folder}: no shot tables in this folder. To make one of its films, run "
            "`filmgrammar analyze FOLDER -o shots.csv`."
        )
    if others:
        say(f"{folder}: passed over {len(others)} file(s) that hold no shots, such as {others[0]}.")
    return tables


def _candidates(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _candidates(path)
        elif path.suffix.lower() in SUFFIXES and path.is_file():
            yield path


def _mentions_frames(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb"(?i)start.?frame", file.read(16384).replace(b"\0", b"")))


def _each_shot_once(table: pd.DataFrame) -> pd.DataFrame:
    """A shot may lie in several tables. A person's class beats a guess, and a guess beats none."""
    repeated = table.duplicated(_SAME_SHOT, keep=False)
    if not repeated.any():
        return table
    twins = table[repeated]
    worth = sum(3 * by_a_person(twins, task) + twins[task].notna() for task in TASKS)
    twins = twins.assign(_worth=worth).sort_values("_worth", ascending=False, kind="stable")
    best = twins.drop_duplicates(_SAME_SHOT).drop(columns="_worth").set_index(_SAME_SHOT)
    for task in TASKS:
        theirs = twins[by_a_person(twins, task)].drop_duplicates([*_SAME_SHOT, task])
        if (differs := theirs.duplicated(_SAME_SHOT)).any():
            row = theirs[differs].iloc[0]
            raise InputError(
                f"two of the tables correct the {task} of shot {row['shot']} of {row['film']}, "
                "each in its own way. Give one of them."
            )
        columns = [task, f"{task}_guess", f"{task}_confidence"]
        columns += ["direction", "speed", "mixed"] if task == "movement" else []
        corrected = theirs.set_index(_SAME_SHOT)[columns]
        own = best.index.isin(corrected.index)
        for name in columns:
            best[name] = best[name].mask(own, corrected[name].reindex(best.index))
    return pd.concat([table[~repeated], best.reset_index()], ignore_index=True)[table.columns]
