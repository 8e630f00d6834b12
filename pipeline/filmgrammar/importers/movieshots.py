"""MovieShots: its JSON files, and the CSVs that its users flatten them into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filmgrammar.classes import MOVIESHOTS, TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.importers.classes import Translator
from filmgrammar.importers.clips import Clip
from filmgrammar.labels.films import read_split
from filmgrammar.sheet import Header, Problems, Row, Sheet, is_blank, read_sheets
from filmgrammar.video.discover import Film

_BY_VALUE: dict[Task, tuple[str, ...]] = {
    "scale": MOVIESHOTS["scale"],
    "movement": ("Motion", "Push", "Pull", "Multi_movement", "Static"),
}
HEADER = Header(
    {
        "file": ("filename", "file", "path", "file path"),
        "movie": ("movie", "imdb id", "trailer", "movie id"),
        "shot": ("shot", "shot id"),
        "split": ("split", "dataset"),
        "scale": ("scale label",),
        "scale_value": ("scale value", "scale val"),
        "movement": ("movement label", "move label"),
        "movement_value": ("movement value", "move val", "movement val", "move value"),
    },
    lambda found: (
        ("file" in found or ("movie" in found and "shot" in found))
        and any(column.startswith(TASKS) for column in found)
    ),
    "Filename (or movie and shot), and Scale_label or Movement_label",
)


@dataclass(frozen=True)
class Entry:
    movie: str
    shot: int
    split: str | None
    scale: str
    movement: str


def json_entries(path: Path, document: Any) -> list[Entry]:
    """Whatever lies above a film's id (a split, `full`, `trailer`) is passed through."""
    entries = []
    for keys, shot in _leaves(document, ()):
        try:
            split = next((key for key in keys[:-2] if key in ("train", "val", "test")), None)
            said = [shot.get(task) or {} for task in TASKS]
            words = [
                _word(task, str(one.get("label") or ""), str(one.get("value", "")))
                for task, one in zip(TASKS, said, strict=True)
            ]
            entries.append(Entry(keys[-2], _shot_number(keys[-1]), split, *words))
        except (ValueError, AttributeError) as cause:
            raise InputError(
                f"{path}, at {'/'.join(keys)}: not a MovieShots shot, which has a number, and a "
                f"scale and a movement with a label each ({cause})."
            ) from cause
    return entries


def _leaves(node: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if not isinstance(node, dict) or len(keys) > 6:
        return
    if len(keys) >= 2 and any(task in node for task in TASKS):
        yield keys, node
        return
    for key, child in node.items():
        yield from _leaves(child, (*keys, key))


def csv_entries(path: Path) -> list[Entry]:
    entries, problems = [], Problems()
    for sheet in read_sheets(path, HEADER):
        for row in sheet.records():
            try:
                entries.append(_entry(sheet, row))
            except ValueError as cause:
                problems.add(path, row.line, cause)
    problems.check()
    return entries


def _entry(sheet: Sheet, row: Row) -> Entry:
    sheet.check_width(row)
    movie, shot = sheet.cell(row, "movie"), sheet.cell(row, "shot")
    if not (movie and shot):
        *_, movie, file = ["", *re.split(r"[\\/]", sheet.cell(row, "file"))]
        shot = Path(file).stem
    if not movie:
        raise ValueError("names no film. Give a path like tt0444850/shot_0014.mp4")
    split = sheet.cell(row, "split")
    words = [_word(t, sheet.cell(row, t), sheet.cell(row, f"{t}_value")) for t in TASKS]
    return Entry(movie, _shot_number(shot), None if is_blank(split) else read_split(split), *words)


def _word(task: Task, label: str, value: str) -> str:
    if label or is_blank(value) or value in ("None", "-1"):
        return "" if is_blank(label) else label
    if not re.fullmatch(r"[0-4]([.,]0+)?", value):
        raise ValueError(f'{task} value "{value}" is not one of 0 to 4')
    return _BY_VALUE[task][int(value[0])]


def _shot_number(text: str) -> int:
    if not (match := re.fullmatch(r"(?:shot_?)?(\d{1,9})(?:\.0+)?", text, re.IGNORECASE)):
        raise ValueError(f'"{text}" is not a shot number like 0014 or shot_0014')
    return int(match[1])


def find_clips(
    entries: Sequence[Entry], films: Sequence[Film], translator: Translator
) -> tuple[list[Clip], list[str]]:
    """The clips that lie in `films` as <film id>/shot_NNNN, and the names of those that don't."""
    at_hand = {}
    for film in films:
        if match := re.fullmatch(r"(?:shot_?)?(\d+)", film.path.stem, re.IGNORECASE):
            at_hand[film.path.absolute().parent.name.casefold(), int(match[1])] = film
    clips: dict[Film, Clip] = {}
    missing = []
    for entry in entries:
        name = f"{entry.movie}/shot_{entry.shot:04}"
        if (found := at_hand.get((entry.movie.casefold(), entry.shot))) is None:
            missing.append(name)
            continue
        clip = clips.setdefault(found, Clip(found, source=found.path.absolute().parent.name))
        clip.learn(name, split=entry.split)
        clip.learn(name, **{str(t): translator.read(t, getattr(entry, t)) for t in TASKS})
    return list(clips.values()), missing
