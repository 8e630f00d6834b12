"""One label file, changed a row at a time, with everything else in it left as it was."""

import codecs
import csv
import io
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.files import whole_file
from filmgrammar.labels.ranges import HEADER, Films, rows_by_film
from filmgrammar.sheet import Problems, Row, Sheet, read_bytes, read_sheets

EMPTY = b"start,end,scale,movement,left_out\n"

Stamp = tuple[int, ...] | None


def stamp_of(path: Path) -> Stamp:
    """Differs whenever the file was written. None if there is no such file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


class Document:
    def __init__(self, path: Path, named: str, films: Films) -> None:
        self.path = path
        self.stamp = stamp_of(path)
        self.problems = Problems()  # those that leave it unclear which films the file is about
        self.rows: dict[str, list[tuple[Sheet, list[Row]]]] = {}
        self.sheets: list[Sheet] = []
        try:
            content = read_bytes(path) if self.stamp else EMPTY
            self.sheets = read_sheets(path, HEADER, content)
        except InputError as error:
            self.problems.add_error(path, error)
            return
        self._encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        self._newline = "\r\n" if b"\r\n" in content else "\n"
        for sheet in self.sheets:
            for film, rows in rows_by_film(sheet, named, films, self.problems).items():
                self.rows.setdefault(film, []).append((sheet, rows))

    @property
    def is_text(self) -> bool:
        return self.path.suffix.lower() != ".xlsx"

    @property
    def sheet(self) -> Sheet:
        return self.sheets[0]

    def rows_of(self, film: str) -> list[Row]:
        return self.rows.setdefault(film, [(self.sheet, [])])[0][1]

    def fill(self, row: Row, cells: Mapping[str, str]) -> None:
        """Set cells by column, adding any column that is missing."""
        for column, text in cells.items():
            if column not in self.sheet.columns and text:
                self._add_column(column)
            if column in self.sheet.columns:
                row.cells += [""] * (len(self.sheet.header.cells) - len(row.cells))
                row.cells[self.sheet.columns[column]] = text
        row.text = self._text(row.cells)

    def insert(self, film: str, row: Row, *, after: Row | None, before: Row | None) -> None:
        rows = self.sheet.rows
        at = rows.index(after) + 1 if after else rows.index(before) if before else len(rows)
        if not rows[at - 1].text.endswith(("\n", "\r")):
            rows[at - 1].text += self._newline
        rows.insert(at, row)
        self.rows_of(film).append(row)

    def remove(self, film: str, row: Row) -> None:
        self.sheet.rows.remove(row)
        self.rows_of(film).remove(row)

    def save(self) -> None:
        """Replace the file whole, unless another program wrote to it since it was read."""
        target = self.path.resolve()
        with whole_file(target) as draft:
            draft.write_bytes("".join(row.text for row in self.sheet.rows).encode(self._encoding))
            if stamp_of(self.path) != self.stamp:
                raise InputError(f"{self.path} was changed just now. Press the key again.")
            if self.stamp:
                shutil.copymode(target, draft)
        self.stamp = stamp_of(self.path)
        _sync_folder(target.parent)

    def _add_column(self, column: str) -> None:
        width = len(self.sheet.header.cells)
        self.sheet.columns[column] = width
        for row in self.sheet.rows[self.sheet.header_at :]:
            if row.cells and len(row.cells) <= width:
                row.cells += [""] * (width - len(row.cells))
                row.cells.append(column if row is self.sheet.header else "")
                row.text = self._text(row.cells)

    def _text(self, cells: list[str]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.sheet.separator).writerow(cells)
        return text.getvalue().removesuffix("\r\n") + self._newline


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on the systems that let a folder be opened."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
