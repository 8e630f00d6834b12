"""The cells of a shot table that a spreadsheet saved in its own way."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filmgrammar.errors import InputError
from filmgrammar.labels.ranges import read_seconds
from filmgrammar.sheet import Header, Problems, is_blank, read_frame, read_sheets
from filmgrammar.shots.table import DTYPES

_TRUE = ("true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda")
_FALSE = ("false", "0", "no", "falsch", "faux", "falso", "onwaar", "fa\u0142sz")


def read_cells(path: Path, required: Sequence[str]) -> dict[str, list[Any]]:
    """Each column's values, with None for an empty cell. The user's own columns stay text."""
    header = Header(
        {name: (name,) for name in DTYPES},
        lambda found: set(required) <= set(found),
        ", ".join(required),
    )
    sheet, *others = read_sheets(path, header)
    if others:
        raise InputError(f"{path}: several worksheets hold shots. Save each as a file of its own.")
    ours = set(sheet.columns.values())
    for at, title in enumerate(sheet.header.cells):
        if at not in ours and any("".join(row.cells[at : at + 1]).strip() for row in sheet.rows):
            name = title.strip()
            sheet.columns[name if name and name not in sheet.columns else f"column {at + 1}"] = at
    columns: dict[str, list[Any]] = {name: [] for name in sheet.columns}
    problems, records = Problems(), set(sheet.records())
    for row in sheet.rows[sheet.header_at + 1 :]:
        # A row that looks like a comment is a shot, if the film's name begins with "# ".
        if row not in records and not sheet.cell(row, "shot").isdecimal():
            continue
        try:
            sheet.check_width(row)
            for name, values in columns.items():
                values.append(_value(name, sheet.cell(row, name), name in required))
        except ValueError as cause:
            problems.add(path, row.line, cause)
    problems.check()
    return columns


def _value(name: str, text: str, needed: bool) -> Any:
    dtype = DTYPES.get(name, "str").lower()
    is_name = name in ("film", "source", "model") or name not in DTYPES
    if not text or (is_blank(text) and not is_name):
        if needed:
            raise ValueError(f"{name} is empty. Fill it in, or remove the row")
        return None
    if name == "source_bytes" and "e" in text.lower():
        return None  # a spreadsheet rounded it, and it only serves to notice a changed film
    try:
        return _READERS[dtype](text)
    except ValueError as cause:
        raise ValueError(f'{name} is "{text}", which is not {_WANTED[dtype]}. Mend it') from cause


def _number(text: str) -> float:
    if text.endswith("%"):
        return round(read_seconds(text[:-1].strip()) / 100, 12)
    return read_seconds(text)


def _truth(text: str) -> bool:
    if text.casefold() not in _TRUE + _FALSE:
        raise ValueError(text)
    return text.casefold() in _TRUE


_READERS: dict[str, Callable[[str], Any]] = {
    "str": str,
    "int64": lambda text: int(text) if text.isdecimal() else read_frame(text),
    "float64": _number,
    "boolean": _truth,
}
_WANTED = {"int64": "a whole number in digits", "float64": "a number", "boolean": "true or false"}
