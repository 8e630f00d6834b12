"""Shots whose boundaries come from a label file, a shot table, a scene list or a timeline."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import label_files
from filmgrammar.labels.ranges import HEADER, Films, read_ranges
from filmgrammar.progress import say
from filmgrammar.sheet import Problems, read_sheets
from filmgrammar.shots import timelines
from filmgrammar.shots.batch import Given, timed
from filmgrammar.shots.edits import Boundaries
from filmgrammar.shots.exported import SUFFIXES as EXPORTED_SUFFIXES
from filmgrammar.shots.exported import read_exported
from filmgrammar.shots.saved import read_table
from filmgrammar.shots.table import TRANSITIONS
from filmgrammar.video.discover import Film
from filmgrammar.work.runner import Outcome

Spans = dict[str, list[tuple[float, float, str]]]  # by film: start, end and transition


def given_shots(
    path: Path, films: Sequence[Film], first_timecode: str | None = None, ray: str | None = None
) -> Outcome[Given]:
    """What the file leaves uncovered becomes shots too. A film that it lacks is a fault."""
    if not path.exists():
        raise InputError(f"{path}: no such file. Give a label file, a shot table or an edit list.")
    read = timed(films, ray=ray)
    clocks = {name: frames.clock for name, frames in read.results.items()}
    found = given_boundaries(path, clocks, first_timecode, alone=len(films) == 1)
    unlisted = {
        name: f"{path}: lists no shots of {name}. "
        "Add rows with the film's name in a film column, or leave the film out."
        for name in clocks
        if name not in found
    }
    given = {name: Given(found[name], read.results[name]) for name in clocks if name in found}
    return Outcome(given, read.digests, read.faults | unlisted)


def given_boundaries(
    path: Path,
    clocks: Mapping[str, Clock],
    first_timecode: str | None = None,
    *,
    alone: bool = True,
) -> dict[str, Boundaries]:
    """The boundaries of those films that the file, or the folder of label files, speaks of."""
    films = Films(clocks, first_timecode=first_timecode, pass_over_others=True)
    named = next(iter(clocks)) if alone and len(clocks) == 1 else path.stem
    own = read_exported(path) if path.is_file() else None
    listed = [] if own is None else own["film"].dropna().unique().tolist()
    if path.suffix.lower() in timelines.SUFFIXES and not any(map(films.names.candidates, listed)):
        fits = films.names.candidates(named)
        if listed and fits:
            say(f"{path}: lists shots of {listed[0]}, so {fits[0]} is taken for a render of it.")
        found = {f: timelines.read_timeline_file(path, clocks[f], first_timecode) for f in fits[:1]}
    else:
        if own is not None:
            spans = _saved_spans(path, own.fillna({"film": named}), films)
        elif path.suffix.lower() in EXPORTED_SUFFIXES:
            raise InputError(
                f"{path}: holds no shots that filmgrammar exported. Give a label file, a shot "
                "table or an edit list (.edl, .otio, .xml)."
            )
        elif path.suffix.lower() in (".parquet", ".json"):
            spans = _saved_spans(path, read_table(path), films)
        else:
            spans = _typed_spans(label_files(path) if path.is_dir() else {path: named}, films)
        found = {film: _boundaries(film, spans[film], clocks[film]) for film in spans}
    ends = {film: clocks[film].frame_at(clocks[film].end_s) for film in found}
    return {
        film: {frame: how for frame, how in sorted(boundaries.items()) if frame < ends[film]}
        for film, boundaries in found.items()
    }


def _typed_spans(files: Mapping[Path, str], films: Films) -> Spans:
    spans, problems = defaultdict(list), Problems()
    for path, named in files.items():
        for sheet in read_sheets(path, HEADER):
            for r in read_ranges(sheet, named, films, problems):
                spans[r.film].append((r.start_s, r.end_s, sheet.cell(r.row, "transition")))
    problems.check()
    return spans


def _saved_spans(path: Path, table: pd.DataFrame, films: Films) -> Spans:
    spans: Spans = {}
    for name, shots in table.groupby("film"):
        try:
            film = films.resolve(str(name))
        except ValueError as cause:
            raise InputError(f"{path}: {cause}.") from cause
        if film and films.clocks:
            if not films.clocks[film].reaches(shots["end_s"].max()):
                raise InputError(f"{path}: the shots of {film} run past its end. Is it the film?")
            columns = shots[["start_s", "end_s", "transition"]].fillna({"transition": "cut"})
            spans[film] = list(columns.itertuples(index=False, name=None))
    return spans


def _boundaries(film: str, spans: list[tuple[float, float, str]], clock: Clock) -> Boundaries:
    starts = {clock.frame_at(start_s): how.casefold() for start_s, _, how in spans}
    if len(starts) < len({start_s for start_s, _, _ in spans}):
        say(f"{film}: some of the given shots are shorter than a frame, and were dropped.")
    ends = {clock.frame_at(end_s) for _, end_s, _ in spans}
    if not ends & starts.keys() and len(spans) > 1:  # an end may then name the shot's last frame
        last = clock.frame_at(clock.end_s)
        ends = {end for end in ends if end + 1 not in starts and end + 1 != last}
    return dict.fromkeys(ends, "cut") | {
        frame: how if how in TRANSITIONS else "cut" for frame, how in starts.items()
    }
