"""A folder of label files that stays the only truth while other programs write to it too."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import ROUNDS, label_files
from filmgrammar.labels.label import Label, Verdict
from filmgrammar.labels.match import Coverage
from filmgrammar.labels.ranges import ROUNDING_S, Films, Range, Times, check_overlaps
from filmgrammar.labels.reader import LabelReader
from filmgrammar.params.labels import LabelsParams
from filmgrammar.review.document import Document, stamp_of
from filmgrammar.sheet import Problems, Row, Sheet, plain
from filmgrammar.shots.table import COLUMNS

_TABLE_COLUMNS = {plain(column) for column in COLUMNS}


class LabelStore:
    def __init__(
        self, folder: Path, params: LabelsParams, names: Iterable[str], clocks: Mapping[str, Clock]
    ) -> None:
        """`clocks` may grow, and must hold a film by the time that it is asked about."""
        self.folder, self.clocks = folder, clocks
        self.films = Films(
            clocks, first_timecode=params.first_timecode, pass_over_others=True, names=names
        )
        self._reader = LabelReader(params, self.films)
        self._documents: dict[Path, Document] = {}
        self._labels: dict[str, list[Label]] = {}  # by time, rows that say nothing included
        self._coverage: dict[str, Coverage] = {}
        self._times: dict[tuple[str, Path], Times] = {}

    def refresh(self) -> set[str]:
        """Read again the files that changed on disk, and name the films that this touches."""
        files = label_files(self.folder)
        changed = []
        for path in list(self._documents):
            if path not in files or self._documents[path].stamp != stamp_of(path):
                changed.append(self._documents.pop(path))
        for path in files.keys() - self._documents.keys():
            self._documents[path] = Document(path, files[path], self.films)
            changed.append(self._documents[path])
        touched = {film for document in changed for film in document.rows}
        if any(document.problems for document in changed):
            touched = set(self.films.names.names)
        for film in touched:
            self._labels.pop(film, None)
        return touched

    def coverage(self, film: str) -> Coverage:
        if film not in self._labels or film not in self._coverage:
            said = [(x.start_s, x.end_s, x.verdict) for x in self._read(film) if x.verdict]
            self._coverage[film] = Coverage(said)
        return self._coverage[film]

    def write(self, film: str, changes: Sequence[tuple[float, float, Verdict]]) -> None:
        """Make each range say just this. When it returns, the files on disk say so too."""
        labels = self._read(film)
        self._coverage.pop(film, None)
        try:
            touched = {d for change in changes for d in self._relabel(film, labels, *change)}
            for document in touched:
                document.save()
        except BaseException:
            self._documents.clear()  # they are ahead of the disk
            self._labels.clear()
            self.refresh()
            raise

    def _read(self, film: str) -> list[Label]:
        if film in self._labels:
            return self._labels[film]
        labels, problems = [], Problems()
        for path, document in sorted(self._documents.items()):
            document.problems.check()
            for sheet, rows in document.rows.get(film, ()):
                times = Times(sheet, rows, self.clocks[film], self.films.first_timecode)
                self._times[film, path] = times
                for r in times.ranges(film, problems):
                    verdict = self._reader.verdict(sheet, r.row, problems)
                    labels.append(Label(film, r.start_s, r.end_s, verdict, r))
        check_overlaps([label.place for label in labels if label.verdict], problems)
        problems.check()
        self._labels[film] = sorted(labels, key=lambda label: label.start_s)
        return self._labels[film]

    def _relabel(
        self, film: str, labels: list[Label], start_s: float, end_s: float, verdict: Verdict
    ) -> set[Document]:
        under = [x for x in labels if min(x.end_s, end_s) - max(x.start_s, start_s) > ROUNDING_S]
        for label in under:
            if label.verdict and not self._document_of(label).is_text:
                raise InputError(
                    f"{label.place.sheet.path}, line {label.place.row.line} labels this shot, and "
                    "workbooks are only read. Change it there, or save the workbook as CSV."
                )
        under = [label for label in under if self._document_of(label).is_text]
        under.sort(key=lambda x: max(x.start_s, start_s) - min(x.end_s, end_s))  # largest first
        home = self._document_of(under[0]) if under else self._home(film)
        under = [x for x in under if x.verdict or self._document_of(x) is home]
        near_s = 0.5 / float(self.clocks[film].rate)
        if (
            len(under) == 1
            and abs(under[0].start_s - start_s) + abs(under[0].end_s - end_s) < near_s
        ):
            self._restate(labels, under[0], verdict)
            return {home}
        if not under and not verdict:
            return set()
        cells = _inherited([x.place.row for x in under if self._document_of(x) is home], home.sheet)
        for label in under:
            self._drop(labels, label)
            for piece in ((label.start_s, start_s), (end_s, label.end_s)):
                if piece[1] - piece[0] > near_s:
                    document, old = self._document_of(label), label.place.row.cells
                    self._add(labels, document, film, *piece, label.verdict, list(old))
        self._restate(
            labels, self._add(labels, home, film, start_s, end_s, Verdict(), cells), verdict
        )
        return {home, *map(self._document_of, under)}

    def _restate(self, labels: list[Label], label: Label, verdict: Verdict) -> None:
        document, row = self._document_of(label), label.place.row
        cells = {k: v or "" for k, v in asdict(verdict).items() if v != getattr(label.verdict, k)}
        for task in TASKS:  # a class that equals its guess would count as a guess
            if cells.get(task) and plain(cells[task]) == plain(
                document.sheet.cell(row, f"{task}_guess")
            ):
                cells[f"{task}_guess"] = ""
        if label.verdict.left_out and not verdict.left_out:  # classes that the reason had hidden
            cells = dict.fromkeys(TASKS, "") | cells
        document.fill(row, cells)
        bare = not any(row.cells[at].strip() for at in _own_columns(document.sheet, row))
        if not verdict and bare and not document.sheet.cell(row, "transition"):
            self._drop(labels, label)
        else:
            labels[_index(labels, label)] = replace(label, verdict=verdict)

    def _add(
        self,
        labels: list[Label],
        document: Document,
        film: str,
        start_s: float,
        end_s: float,
        verdict: Verdict,
        cells: list[str],
    ) -> Label:
        row, rows = Row(0, cells), document.rows_of(film)
        times = self._times.get((film, document.path))
        if times is None or times.sheet is not document.sheet:
            times = Times(document.sheet, rows, self.clocks[film], self.films.first_timecode)
        known = times.cells("start", start_s) | times.cells("end", end_s)
        if "film" in document.sheet.columns and not document.sheet.cell(row, "film"):
            known["film"] = document.sheet.cell(rows[0], "film") if rows else film
        document.fill(row, known)
        at = bisect_left(labels, start_s, key=lambda label: label.start_s)
        earlier, later = (
            next((x.place.row for x in side if x.place.sheet is document.sheet), None)
            for side in (reversed(labels[:at]), labels[at:])
        )
        document.insert(film, row, after=earlier, before=later)
        place = Range(film, start_s, end_s, document.sheet, row)
        labels.insert(at, Label(film, start_s, end_s, verdict, place))
        return labels[at]

    def _drop(self, labels: list[Label], label: Label) -> None:
        self._document_of(label).remove(label.film, label.place.row)
        del labels[_index(labels, label)]

    def _document_of(self, label: Label) -> Document:
        return self._documents[label.place.sheet.path]

    def _home(self, film: str) -> Document:
        """Where a new row goes: beside the film's other rows, or in a file named after it."""
        holding = [d for _, d in sorted(self._documents.items()) if d.is_text and film in d.rows]
        path = self.folder / f"{film}.csv"
        if path not in self._documents and not holding:
            if film.startswith(f"{ROUNDS}/"):
                raise InputError(f"A folder of films can't be named {ROUNDS}. Rename it.")
            self._documents[path] = Document(path, film, self.films)
        return self._documents.get(path) or holding[0]


def _index(labels: list[Label], label: Label) -> int:
    first = bisect_left(labels, label.start_s, key=lambda x: x.start_s)
    return next(at for at in range(first, len(labels)) if labels[at] is label)


def _own_columns(sheet: Sheet, row: Row) -> list[int]:
    return [at for at in range(len(row.cells)) if at not in sheet.columns.values()]


def _inherited(rows: list[Row], sheet: Sheet) -> list[str]:
    """The cells that a row starts with when it replaces these: all of their notes, no classes."""
    cells = list(rows[0].cells) if rows else []
    cells += [""] * (len(sheet.header.cells) - len(cells))
    for column in (*TASKS, "left_out"):
        if column in sheet.columns:
            cells[sheet.columns[column]] = ""
    for at in _own_columns(sheet, sheet.header):
        if plain(sheet.header.cells[at]) not in _TABLE_COLUMNS:
            notes = (row.cells[at] for row in rows if at < len(row.cells) and row.cells[at].strip())
            cells[at] = "; ".join(dict.fromkeys(notes))
    return cells
