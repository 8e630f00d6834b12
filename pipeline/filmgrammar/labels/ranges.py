"""The film and the time range of each row of a label file, whatever else the row holds."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.names import FilmNames
from filmgrammar.sheet import Header, Problems, Row, Sheet, is_blank, read_frame, unguarded
from filmgrammar.timecode import clock_to_seconds, is_timecode, seconds_to_clock

ROUNDING_S = 0.006  # ranges may overlap by this much
FILM_END = "end"  # stands for the film's last moment in an `end` cell


def _time_titles(*words: str) -> list[str]:
    units = ("", "s", "sec", "secs", "seconds", "time seconds", "time s", "time", "timecode", "tc")
    titles = [f"{word} {unit}" for word in words for unit in units]
    return titles + [f"{unit} {word}" for word in words for unit in ("time", "timecode", "tc")]


FILM_TITLES = ("film", "film name", "movie", "video", "clip", "file", "file name")
COLUMNS = {
    "film": FILM_TITLES,
    "start": _time_titles("start", "begin", "in", "from"),
    "end": _time_titles("end", "stop", "out", "to"),
    "start_frame": ("start frame", "start frames", "frame start", "first frame", "frame in"),
    "end_frame": ("end frame", "end frames", "frame end", "last frame", "frame out"),
    "scale": ("scale", "shot scale", "shot size", "scale label", "framing"),
    "movement": ("movement", "camera movement", "camera motion", "movement label", "motion"),
    "scale_guess": ("scale guess",),
    "movement_guess": ("movement guess",),
    "left_out": ("left out",),
    "transition": ("transition",),
}


def in_seconds(columns: Collection[str]) -> bool:
    return "start" in columns and "end" in columns


HEADER = Header(
    COLUMNS,
    lambda found: in_seconds(found) or ("start_frame" in found and "end_frame" in found),
    "the columns start and end (or start_frame and end_frame)",
)


@dataclass
class Range:
    film: str
    start_s: float
    end_s: float
    sheet: Sheet
    row: Row


class Films:
    """The films that label files may speak of. With no clocks, any name passes."""

    def __init__(
        self,
        clocks: Mapping[str, Clock] | None,
        *,
        first_timecode: str | None = None,
        pass_over_others: bool = False,
        names: Iterable[str] = (),  # of films whose clocks are not known yet
    ) -> None:
        self.clocks = clocks
        self.names = FilmNames([*(clocks or ()), *names])
        self.first_timecode = first_timecode
        self.pass_over_others = pass_over_others
        self.passed_over: set[str] = set()

    def resolve(self, typed: str) -> str | None:
        if self.clocks is None:
            return unguarded(typed)
        if self.pass_over_others and not self.names.candidates(typed):
            self.passed_over.add(typed)
            return None
        return self.names.resolve(typed)


def read_ranges(sheet: Sheet, named: str, films: Films, problems: Problems) -> list[Range]:
    """The sound rows, by film and time. `named` is the film that the file is named after."""
    ranges = []
    for film, rows in rows_by_film(sheet, named, films, problems).items():
        clock = None if films.clocks is None else films.clocks[film]
        ranges += Times(sheet, rows, clock, films.first_timecode).ranges(film, problems)
    return ranges


def check_overlaps(ranges: Iterable[Range], problems: Problems) -> None:
    furthest: dict[str, Range] = {}
    for this in sorted(ranges, key=lambda r: (r.start_s, r.end_s)):
        before = furthest.setdefault(this.film, this)
        if before is not this and this.start_s < before.end_s - ROUNDING_S:
            file = "" if before.sheet.path == this.sheet.path else f"{before.sheet.path}, "
            problems.add(
                this.sheet.path,
                this.row.line,
                f"overlaps {file}line {before.row.line}: it starts at {this.start_s:.3f} s, "
                f"and that ends at {before.end_s:.3f} s. Shorten or remove one of them",
            )
        if this.end_s > before.end_s:
            furthest[this.film] = this


def rows_by_film(
    sheet: Sheet, named: str, films: Films, problems: Problems
) -> dict[str, list[Row]]:
    telling = ("start", "end", "start_frame", "end_frame", "scale", "movement", "left_out")
    typed = defaultdict(list)
    for row in sheet.records():
        if any(sheet.cell(row, column) for column in telling):
            typed[sheet.cell(row, "film")].append(row)
    by_film: dict[str, list[Row]] = defaultdict(list)
    for name, rows in typed.items():
        try:
            if not name and len(typed) > 1 and not films.names.candidates(named):
                raise ValueError(named)
            if film := films.resolve(name or named):
                by_film[film] += rows
        except ValueError as cause:
            if name:
                problems.add(sheet.path, rows[0].line, f"{cause}. Add the film or mend the name")
            elif "film" in sheet.columns:
                for row in rows:
                    problems.add(sheet.path, row.line, "the film cell is empty. Fill it in")
            else:
                advice = "Add the film, name the file after it, or give the file a film column."
                problems.add_error(sheet.path, InputError(f"{sheet.path}: {cause}. {advice}"))
    return by_film


class Times:
    """Reads the time cells of one film's rows, which share a way of counting."""

    def __init__(
        self,
        sheet: Sheet,
        rows: list[Row],
        clock: Clock | None,
        first_timecode: str | None,
    ) -> None:
        self.sheet, self.rows, self.clock = sheet, rows, clock
        texts = [sheet.cell(row, column) for row in rows for column in ("start", "end")]
        self.marks = Counter(mark for text in texts if (mark := _decimal_mark(text)))
        self.origin = first_timecode or self._origin(rows)
        self.first_frame, self.end_included = 0, False
        if not in_seconds(sheet.columns):
            self._find_counting(rows)

    def ranges(self, film: str, problems: Problems) -> list[Range]:
        found = []
        for row in self.rows:
            try:
                self.sheet.check_width(row)
                found.append(Range(film, *self._read(row), self.sheet, row))
            except ValueError as cause:
                problems.add(self.sheet.path, row.line, cause)
        check_overlaps(found, problems)
        return sorted(found, key=lambda r: (r.start_s, r.end_s))

    def cells(self, side: str, seconds: float) -> dict[str, str]:
        """A start or an end, written so that it reads back beside this file's other times."""
        cells = {}
        if in_seconds(self.sheet.columns):
            comma = self.marks.keys() == {","} or (not self.marks and self.sheet.separator == ";")
            mixed = len(self.marks) > 1
            text = seconds_to_clock(seconds) if mixed else f"{seconds:.3f}"
            cells[side] = text.replace(".", ",") if comma else text
        if f"{side}_frame" in self.sheet.columns:
            shift = self.first_frame - (side == "end" and self.end_included)
            cells[f"{side}_frame"] = str(self._needed_clock().frame_at(seconds) + shift)
        return cells

    def _read(self, row: Row) -> tuple[float, float]:
        if in_seconds(self.sheet.columns):
            texts = self.sheet.cell(row, "start"), self.sheet.cell(row, "end")
            read = self._seconds
        else:
            texts = self.sheet.cell(row, "start_frame"), self.sheet.cell(row, "end_frame")
            read = self._frame_seconds
        for name, text in zip(("start", "end"), texts, strict=True):
            if is_blank(text):
                raise ValueError(f"the {name} is missing. Fill it in, or remove the row")
        start_s = read(texts[0], False)
        if texts[1].casefold() == FILM_END:
            end_s = self._film_end_s(start_s)
        else:
            end_s = read(texts[1], True)
        if end_s <= start_s:
            raise ValueError(f"the end ({texts[1]}) must come after the start ({texts[0]})")
        if self.clock and texts[1].casefold() != FILM_END and not self.clock.reaches(end_s):
            past = f"{texts[1]} is past the film's end at {self.clock.end_s:.3f} s"
            raise ValueError(f"{past}. {_advice(texts[1])}")
        return start_s, end_s

    def _film_end_s(self, start_s: float) -> float:
        """The stated end will do, and spares a set of clips from being decoded to be checked."""
        if self.clock is None:
            return math.inf
        stated_s = round(self.clock.stated_end_s or 0, 6)
        return stated_s if stated_s > start_s else self.clock.end_s

    def _seconds(self, text: str, is_end: bool) -> float:
        if is_timecode(text):
            return self._needed_clock().since(self.origin, text)
        if ":" in text:
            return clock_to_seconds(text)
        is_usual = self.marks[_decimal_mark(text)] * 2 > self.marks.total()
        if not is_usual and _may_be_thousands(text):
            raise ValueError(
                f'"{text}" may hold decimals or thousands, as the file has both points and '
                "commas. Use one decimal mark, and nothing between thousands"
            )
        return read_seconds(text)

    def _frame_seconds(self, text: str, is_end: bool) -> float:
        frame = read_frame(text) - self.first_frame + (is_end and self.end_included)
        return self._needed_clock().seconds_at(frame)

    def _needed_clock(self) -> Clock:
        if self.clock is None:
            raise ValueError("frames and timecodes need the film's frame rate. Write seconds")
        return self.clock

    def _origin(self, rows: list[Row]) -> str | None:
        """The film's own first timecode, unless more of the rows fit when counted from zero."""
        clock = self.clock
        if not clock or not clock.start_timecode:
            return None
        starts = [text for row in rows if is_timecode(text := self.sheet.cell(row, "start"))]

        def fits(origin: str | None, text: str) -> bool:
            try:
                return clock.reaches(clock.since(origin, text))
            except ValueError:
                return False

        if all(fits(clock.start_timecode, text) for text in starts):
            return clock.start_timecode
        return max((clock.start_timecode, None), key=lambda o: sum(fits(o, t) for t in starts))

    def _find_counting(self, rows: list[Row]) -> None:
        """Rows like 1-100, 101-250 include their ends, and count from 1 if they begin there."""
        try:
            pairs = sorted(
                [read_frame(self.sheet.cell(row, c)) for c in ("start_frame", "end_frame")]
                for row in rows
            )
        except ValueError:
            return
        gaps = {after[0] - before[1] for before, after in pairwise(pairs)}
        self.end_included = 1 in gaps and 0 not in gaps
        self.first_frame = int(self.end_included and pairs[0][0] == 1)


def read_seconds(text: str) -> float:
    number = re.sub(r"\s*(s|secs?|seconds?)$", "", text, flags=re.IGNORECASE)
    number = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3}(\D|$))", "", number)
    if grouped := re.fullmatch(r"(\d{1,2})([.,])(\d{3})(?!\2)[.,](\d+)", number):
        number = f"{grouped[1]}{grouped[3]}.{grouped[4]}"
    if not re.fullmatch(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", number):
        raise ValueError(f'"{text}" is not a time. Write 75.5, 1:15.5 or 00:01:15:12')
    return float(number.replace(",", "."))


def _decimal_mark(text: str) -> str:
    return "" if ":" in text else re.sub(r"[^.,]", "", text)[-1:]


def _may_be_thousands(text: str) -> bool:
    return re.fullmatch(r"[1-9]\d?[.,]\d{3}", text) is not None


def _advice(text: str) -> str:
    if is_timecode(text):
        return "If timecodes begin elsewhere, set labels.first_timecode in params.yaml"
    if re.fullmatch(r"\d+:\d\d:00", text):
        return "If a spreadsheet took minutes for hours, write them as 0:MM:SS"
    return "Mend the time, or check that this is the right film"
