"""Boundaries that a person mended: one small CSV per film, applied over the detector's."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.files import whole_file
from filmgrammar.params.shots import ShotsParams
from filmgrammar.sheet import Header, Problems, read_frame, read_sheets
from filmgrammar.shots.table import TRANSITIONS, make_table, whole_table
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe

# An edit takes the place of a detected boundary this near, so it outlives a change of detector.
NEAR_FRAMES = 2
FOR_FOLDER = "_all.csv"
HEADER = Header(
    {"action": ("action", "edit"), "frame": ("frame",), "transition": ("transition",)},
    lambda found: "action" in found and "frame" in found,
    "the columns action and frame",
)

Boundaries = dict[int, str]  # the first frame of each shot, and the transition into it


@dataclass
class Edits:
    added: Boundaries = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)
    only: bool = False  # the added boundaries are all there are, so nothing is detected

    def within(self, frames: int, path: Path) -> "Edits":
        """These edits, once it is certain that they fit a film of so many frames."""
        if (last := max(self.added, default=0)) >= frames:
            raise InputError(
                f"{path}: frame {last} is past the film's last frame, {frames - 1}. "
                "Remove that row, or the file if it was made for another film."
            )
        return self

    def applied(self, detected: Mapping[int, str]) -> Boundaries:
        edited = (self.added.keys() | self.removed) - {0}
        near = {frame + step for frame in edited for step in range(-NEAR_FRAMES, NEAR_FRAMES + 1)}
        kept = {f: how for f, how in detected.items() if not f or not (self.only or f in near)}
        return dict(sorted((kept | self.added).items()))

    def leading_to(self, wanted: Mapping[int, str], detected: Mapping[int, str]) -> "Edits":
        """Edits that give exactly `wanted`, and keep what these already say."""
        removed = (self.removed | self.applied(detected).keys()) - wanted.keys()
        edits = Edits({f: wanted[f] for f in self.added if f in wanted}, set(), self.only)
        if not self.only:
            edits.removed = removed - (self.added.keys() - detected.keys())
            edits.removed |= edits.applied(detected).keys() - wanted.keys()
        while missing := wanted.items() - edits.applied(detected).items():
            edits.added.update(missing)
        return edits


def own_edits_file(folder: Path, film_name: str) -> Path:
    return folder / f"{film_name}.csv"


def edits_files(folder: Path, film_name: str) -> list[Path]:
    """The film's own file, and then those that speak for a whole folder, the nearest first."""
    shared = (folder / parent / FOR_FOLDER for parent in PurePosixPath(film_name).parents)
    return [own_edits_file(folder, film_name), *shared]


def edits_file(folder: Path, film_name: str) -> Path:
    """The first of the film's files that exists, or else its own."""
    paths = edits_files(folder, film_name)
    return next((path for path in paths if path.exists()), paths[0])


def read_edits(path: Path) -> Edits:
    edits, problems = Edits(), Problems()
    for sheet in read_sheets(path, HEADER) if path.exists() else ():
        for row in sheet.records():
            try:
                sheet.check_width(row)
                _take(edits, *(sheet.cell(row, column).casefold() for column in HEADER.spellings))
            except ValueError as cause:
                problems.add(path, row.line, cause)
    problems.check()
    return edits


def _take(edits: Edits, action: str, frame_text: str, transition: str) -> None:
    if action not in ("add", "remove", "only"):
        raise ValueError(f'unknown action "{action}". Use add, remove or only')
    if action == "only":
        if frame_text:
            raise ValueError("only takes no frame. List each boundary in an add row")
        edits.only = True
        return
    frame = read_frame(frame_text)
    if frame in (edits.removed if action == "add" else edits.added):
        raise ValueError(f"frame {frame} is both added and removed. Keep one of the rows")
    if action == "add":
        edits.added[frame] = read_transition(transition)
    else:
        edits.removed.add(frame)


def read_transition(text: str) -> str:
    if text and text.casefold() not in TRANSITIONS:
        raise ValueError(f'unknown transition "{text}". Use {", ".join(TRANSITIONS)} or nothing')
    return text.casefold() or "cut"


def write_edits(path: Path, edits: Edits) -> None:
    """Write the edits, with whatever a user's own columns said about the rows that remain."""
    rows = [["add", str(frame), how] for frame, how in edits.added.items()]
    rows += [["remove", str(frame), ""] for frame in edits.removed]
    rows.sort(key=lambda row: int(row[1]))
    rows = [["only", "", ""], *rows] if edits.only else rows
    titles, notes = list(HEADER.spellings), {}
    for sheet in read_sheets(path, HEADER) if path.exists() else ():
        own = [at for at in range(len(sheet.header.cells)) if at not in sheet.columns.values()]
        titles += [sheet.header.cells[at] for at in own]
        for old in sheet.records():
            notes[sheet.cell(old, "frame")] = [old.cells[at] for at in own if at < len(old.cells)]
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([titles, *(row + notes.get(row[1], []) for row in rows)])


def boundaries_of(table: pd.DataFrame) -> Boundaries:
    return dict(zip(table["start_frame"].tolist(), table["transition"].fillna("cut"), strict=True))


def table_of(
    film: Film, boundaries: Mapping[int, str], times: np.ndarray, warning: str | None = None
) -> pd.DataFrame:
    """The shots that tile the film between these boundaries."""
    starts = dict(sorted({0: "cut", **boundaries}.items()))
    ranges = list(pairwise([*starts, len(times) - 1]))
    return make_table(film, probe(film.path), times, ranges, list(starts.values()), warning)


def apply_edits(
    table: pd.DataFrame, film: Film, folder: Path, known_times: np.ndarray | None = None
) -> pd.DataFrame:
    """One film's freshly detected table, with the film's edits made."""
    path = edits_file(folder, film.name)
    detected = boundaries_of(table)
    frames = int(table["end_frame"].iloc[-1])
    wanted = read_edits(path).within(frames, path).applied(detected)
    if wanted == detected:
        return table
    if wanted.keys() <= detected.keys():  # every time needed is at hand
        times = np.zeros(frames + 1)
        times[[*detected, frames]] = [*table["start_s"], table["end_s"].iloc[-1]]
    else:
        times = frame_times(film.path) if known_times is None else known_times
    return table_of(film, wanted, times, next(iter(table["warning"].dropna()), None))


def edited_shots(film: Film, params: ShotsParams, folder: Path) -> pd.DataFrame:
    """The film's shots with its edits made. Nothing is detected if they list every boundary."""
    from filmgrammar.shots.detect import detect_shots

    only = read_edits(edits_file(folder, film.name)).only
    found = whole_table(film) if only else detect_shots(film, params, show_progress=True)
    return apply_edits(found, film, folder)
