"""Adding rows to the list of films, with what it says already left as it is."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.labels.films import FIELDS, HEADER
from filmgrammar.sheet import guarded, read_sheets, unguarded


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [guarded(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    return text.getvalue()


def listing_with(path: Path, rows: Sequence[Mapping[str, str]]) -> str:
    """The text of the splits file with these rows added, for the films that it doesn't list."""
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: workbooks are only read. Save it as CSV, and set data.splits.")
    empty = csv_text([["film", *FIELDS]]).encode()
    sheet = read_sheets(path, HEADER, None if path.exists() else empty)[0]
    titles = sheet.header.cells
    for column in sorted({column for row in rows for column in row} - sheet.columns.keys()):
        sheet.columns[column] = len(titles)
        titles.append(column)
        sheet.header.text = csv_text([titles], sheet.separator)
    listed = {unguarded(sheet.cell(row, "film")) for row in sheet.records()}
    column_at = {at: column for column, at in sheet.columns.items()}
    added = (
        [row.get(column_at.get(at, ""), "") for at in range(len(titles))]
        for row in rows
        if row["film"] not in listed
    )
    text = "".join(row.text for row in sheet.rows)
    return text + ("" if text.endswith("\n") else "\n") + csv_text(added, sheet.separator)
