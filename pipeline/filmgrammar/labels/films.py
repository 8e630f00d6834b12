"""The list of films (`data.splits`): each film's split, source and genre, where given."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import pandas as pd

from filmgrammar.labels.names import FilmNames, folded
from filmgrammar.labels.ranges import FILM_TITLES
from filmgrammar.sheet import Header, Problems, is_blank, plain, read_sheets, unguarded

FIELDS = ("split", "source", "genre")
HEADER = Header(
    {
        "film": (*FILM_TITLES, "folder", "name", "title"),
        "split": ("split", "set", "subset", "dataset"),
        "source": ("source", "source film"),
        "genre": ("genre", "genres"),
    },
    lambda found: "film" in found and len(found) > 1,
    "a film column, and split, source or genre",
)
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def read_split(text: str) -> str:
    if plain(text) not in _SPLITS:
        raise ValueError(f'unknown split "{text}". Use train, val or test, or leave it empty')
    return _SPLITS[plain(text)]


def read_film_list(path: Path, names: Sequence[str]) -> pd.DataFrame:
    """A row for each name. A row of the file may name a folder; a nearer row overrides it."""
    given = _read_rows(path, names) if path.exists() else {}
    rows = []
    for name in names:
        row = {"film": name}
        for key in (*(f"{folder}/" for folder in reversed(_folders(name))), name):
            row |= given.get(key, {})
        rows.append(row)
    return pd.DataFrame(rows, columns=["film", *FIELDS]).astype("str")


def _folders(name: str) -> list[str]:
    return [folded(str(parent)) for parent in PurePosixPath(name).parents[:-1]]


def _read_rows(path: Path, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """The fields of each film, and of each folder under its name and a slash."""
    films, folders = FilmNames(names), {folder for name in names for folder in _folders(name)}
    given: dict[str, dict[str, str]] = defaultdict(dict)
    lines: dict[tuple[str, str], int] = {}
    problems = Problems()
    for sheet in read_sheets(path, HEADER):
        for row in sheet.records():
            try:
                sheet.check_width(row)
                typed = unguarded(sheet.cell(row, "film"))
                if not typed:
                    raise ValueError("the film cell is empty. Fill it in")
                is_folder = typed not in films.names and folded(typed) in folders
                key = f"{folded(typed)}/" if is_folder else films.resolve(typed)
                for field in FIELDS:
                    if is_blank(text := unguarded(sheet.cell(row, field))):
                        continue
                    value = read_split(text) if field == "split" else text
                    if given[key].setdefault(field, value) != value:
                        raise ValueError(
                            f"{typed} has another {field} on line {lines[key, field]}. Keep one"
                        )
                    lines[key, field] = row.line
            except ValueError as cause:
                problems.add(path, row.line, cause)
    problems.check()
    return given
