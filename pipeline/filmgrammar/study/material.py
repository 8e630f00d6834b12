"""Whose films a run works on: the user's, or the sample while the default folder is empty."""

from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.params.data import DataParams
from filmgrammar.progress import say
from filmgrammar.study.layout import SAMPLE

SAMPLE_DATA = DataParams(
    films=SAMPLE / "films",
    labels=SAMPLE / "labels",
    edits=SAMPLE / "edits",
    splits=SAMPLE / "splits.csv",
)


def material(data: DataParams) -> DataParams:
    if data.films != DataParams().films or not _is_empty(data.films):
        return data
    if not _is_empty(data.labels):
        raise InputError(
            f"{data.labels}: holds label files, but {data.films}/ holds no films. "
            "Put their films there, or set data.films."
        )
    say(f"{data.films}/ is empty, so this run uses the rendered sample. Add films to use your own.")
    return SAMPLE_DATA


def _is_empty(folder: Path) -> bool:
    return all(entry.name.startswith(".") for entry in folder.glob("*"))
