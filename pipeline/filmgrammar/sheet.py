"""Tables as people type and save them: CSV, TSV and xlsx, with the header wherever it is."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filmgrammar.errors import InputError
from filmgrammar.timecode import seconds_to_clock

MAX_BYTES = 100_000_000
MAX_XLSX_COLUMNS = 256
HEADER_WITHIN = 50  # rows
SEPARATORS = ",;\t|"
# Text that a spreadsheet would run as a formula. A CSV holds it behind one more apostrophe.
FORMULA = r"'*[=+\-@\t\r]"
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"}


class NoHeaderError(InputError):
    """The file is some other kind of table."""


def plain(text: str) -> str:
    """Letters and digits only, in one case, so that `Start (s)` equals `start_s`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def guarded(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if re.match(f"'{FORMULA}", cell) else cell


def read_frame(text: str) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text):
        raise ValueError(f'frame "{text}" may hold decimals or thousands. Write digits only')
    if re.fullmatch(r"[1-9]\d{0,2}([.,\s'\u2019]\d{3}){1,2}", text):
        return int(re.sub(r"\D", "", text))
    if whole := re.fullmatch(r"(\d{1,9})([.,]0+)?", text):
        return int(whole[1])
    raise ValueError(f'"{text}" is not a frame number. Write a whole number, counting from 0')


@dataclass(frozen=True)
class Header:
    """The columns that a kind of file may have, each with its spellings, the best first."""

    spellings: Mapping[str, Sequence[str]]
    is_enough: Callable[[Collection[str]], bool]
    wanted: str  # in words, for the message when there is none

    def find(self, cells: Sequence[str]) -> dict[str, int]:
        seen = [plain(cell) for cell in cells]
        found = {}
        for column, spellings in self.spellings.items():
            if match := next((s for s in map(plain, spellings) if s in seen), None):
                found[column] = seen.index(match)
        return found if self.is_enough(found) else {}


@dataclass(eq=False)
class Row:
    line: int
    cells: list[str]
    text: str = ""  # as it stands in a text file, so that an edit elsewhere leaves it as it is


@dataclass
class Sheet:
    path: Path
    rows: list[Row]  # all of them, titles and empty ones too
    header_at: int
    columns: dict[str, int]
    separator: str = ","

    @property
    def header(self) -> Row:
        return self.rows[self.header_at]

    def cell(self, row: Row, column: str) -> str:
        at = self.columns.get(column, len(row.cells))
        return row.cells[at].strip().strip("\u200b\ufeff") if at < len(row.cells) else ""

    def records(self) -> Iterator[Row]:
        """The rows below the header, less empty ones, comments and repeats of the header."""
        titles = [self.cell(self.header, column).casefold() for column in self.columns]
        for row in self.rows[self.header_at + 1 :]:
            cells = [self.cell(row, column).casefold() for column in self.columns]
            if any(cells) and cells != titles and not _is_comment(row):
                yield row

    def check_width(self, row: Row) -> None:
        if any(cell.strip() for cell in row.cells[len(self.header.cells) :]):
            raise ValueError(
                "more cells than the header has. Give each column a name, "
                f'and put quotes around a cell that holds "{self.separator}"'
            )


class Problems:
    """Everything that is wrong in some files, to be reported at once."""

    def __init__(self) -> None:
        self._found: list[tuple[str, int, str]] = []

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, path: Path, line: int, cause: object) -> None:
        self._found.append((str(path), line, f"{path}, line {line}: {str(cause).rstrip('.')}."))

    def add_error(self, path: Path, error: InputError) -> None:
        self._found.append((str(path), 0, str(error)))

    def check(self) -> None:
        lines = [text for _, _, text in sorted(set(self._found))]
        if len(lines) > 1:
            lines.insert(0, f"{len(lines)} things to mend:")
        if lines:
            raise InputError("\n".join(lines))


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_BYTES // 10**6} MB. Divide it.")
    return path.read_bytes()


def as_text(path: Path, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{path}, line {line}: not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in Excel).'
        ) from error


def read_sheets(path: Path, header: Header, content: bytes | None = None) -> list[Sheet]:
    """A text file's table, or each worksheet that has the header. `content` stands for the file."""
    content = read_bytes(path) if content is None else content
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: can't read {path.suffix} files. Save it as .xlsx or CSV.")
    if path.suffix.lower() == ".xlsx":
        sheets = [s for rows in _worksheets(path, content) if (s := _sheet(path, rows, header))]
    else:
        sheets = _text_sheets(path, as_text(path, content), header)
    if not sheets:
        raise NoHeaderError(f"{path}: found no header row. It needs {header.wanted}.")
    return sheets


def _text_sheets(path: Path, text: str, header: Header) -> list[Sheet]:
    lines = io.StringIO(text, newline="").readlines()
    for separator in SEPARATORS:
        top = [Row(0, _split(line, separator)) for line in lines[:HEADER_WITHIN]]
        if any(header.find(row.cells) for row in top):
            sheet = _sheet(path, _text_rows(path, lines, separator), header, separator)
            return [sheet] if sheet else []
    return []


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])


def _text_rows(path: Path, lines: list[str], separator: str) -> list[Row]:
    # An open quote swallows the rest of the file, and with it the empty line added here.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, cells, "".join(lines[line - 1 : reader.line_num])))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Is a quote left open?") from error
    if rows[-1].cells:
        raise InputError(f"{path}, line {rows[-1].line}: a quote is never closed. Close it.")
    return rows[:-1]


def _sheet(path: Path, rows: list[Row], header: Header, separator: str = ",") -> Sheet | None:
    for at, row in enumerate(rows[:HEADER_WITHIN]):
        if columns := header.find(row.cells):
            seen = [plain(cell) for cell in row.cells]
            if twice := [row.cells[i] for i in columns.values() if seen.count(seen[i]) > 1]:
                raise InputError(
                    f'{path}, line {row.line}: two columns are named "{twice[0]}". Rename one.'
                )
            return Sheet(path, rows, at, columns, separator)
    return None


def _is_comment(row: Row) -> bool:
    first = row.cells[0].lstrip()
    return first.startswith("# ") or (first.startswith("#") and not any(row.cells[1:]))


def _worksheets(path: Path, content: bytes) -> list[list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path}: unpacks to over {MAX_BYTES // 10**6} MB. Divide it.")
        with warnings.catch_warnings(action="ignore"):  # about styles that it can't keep
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [_worksheet_rows(s) for s in book.worksheets if s.sheet_state == "visible"]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: not a readable .xlsx workbook. Save it again.") from error


def _worksheet_rows(worksheet: Any) -> list[Row]:
    worksheet.reset_dimensions()  # some programs state a wrong size
    rows = [
        Row(line, [_shown(cell) for cell in cells[:MAX_XLSX_COLUMNS]])
        for line, cells in enumerate(worksheet.iter_rows(), 1)
        if cells
    ]
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        seconds = value.total_seconds()
        if "s" not in cell.number_format.lower():
            seconds /= 60  # a spreadsheet takes a typed 1:30 for hours and minutes
        return seconds_to_clock(seconds)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
