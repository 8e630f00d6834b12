"""Telling a file's format from its content."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from filmgrammar.errors import InputError
from filmgrammar.importers import cinescale, movieshots
from filmgrammar.importers.fullshots import is_fullshots
from filmgrammar.labels import ranges
from filmgrammar.labels.files import label_files
from filmgrammar.sheet import NoHeaderError, as_text, read_bytes, read_sheets
from filmgrammar.shots import exported

Format = Literal["movieshots", "fullshots", "folders", "cinescale", "boundaries", "labels"]


def read_json(path: Path) -> Any:
    try:
        return json.loads(as_text(path, read_bytes(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}). Download it again.") from error


def format_of(path: Path) -> Format:
    if path.is_dir():
        return "labels" if any(map(_is_label_file, label_files(path))) else "folders"
    if path.suffix.lower() in exported.SUFFIXES:
        return "boundaries"
    if path.suffix.lower() == ".json":
        document = read_json(path)
        if is_fullshots(document):
            return "fullshots"
        if movieshots.json_entries(path, document):
            return "movieshots"
    elif path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        if _is_label_file(path):
            return "labels"
        with suppress(NoHeaderError):
            read_sheets(path, ranges.HEADER)
            return "boundaries"
        with suppress(NoHeaderError):
            read_sheets(path, cinescale.HEADER)
            return "cinescale"
        with suppress(NoHeaderError):
            read_sheets(path, movieshots.HEADER)
            return "movieshots"
    elif not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    raise InputError(
        f"{path}: not a format that can be imported. Give label files, MovieShots' JSON or CSV, "
        "FullShots' label.json, a CineScale or PySceneDetect CSV, an edit list or a folder of "
        "clips."
    )


def _is_label_file(path: Path) -> bool:
    with suppress(InputError):  # a file that can't be read is reported when it is imported
        return bool({"scale", "movement"} & set(read_sheets(path, ranges.HEADER)[0].columns))
    return False
