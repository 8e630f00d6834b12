"""A shot and its labels in words, for clip names, markers and subtitles."""

import re
from collections import namedtuple
from typing import Any

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.shots.table import COLUMNS

Shot = Any  # a row of the table, with None for an empty cell
_Row = namedtuple("_Row", COLUMNS)  # type: ignore[misc]
# What would end a line or a field, and what XML can't hold.
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def shots_of(table: pd.DataFrame) -> list[Shot]:
    cells = table[COLUMNS].astype(object)
    return [_Row(*row) for row in cells.where(cells.notna(), None).to_numpy().tolist()]


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text)


def is_guess(shot: Shot, task: Task) -> bool:
    return getattr(shot, task) == getattr(shot, f"{task}_guess")


def label(shot: Shot, *, confidence: bool = False) -> str:
    """`CU, pan left`; or `CU 82%, pan left`, where the scale is a guess and the movement isn't."""
    parts = []
    for task in TASKS:
        if (words := getattr(shot, task)) is None:
            continue
        if task == "movement" and shot.direction:
            words += f" {shot.direction}"
        sure = getattr(shot, f"{task}_confidence")
        if confidence and sure is not None and is_guess(shot, task):
            words += f" {sure:.0%}"
        parts.append(words)
    return one_line(", ".join(parts) or (shot.kind if shot.kind not in (None, "picture") else ""))


def clip_name(shot: Shot) -> str:
    """Names sort in the film's order, and a bin can be searched for a class."""
    return f"{one_line(shot.film)} {shot.shot:04} {label(shot)}".rstrip()


def title(shot: Shot) -> str:
    gradual = f" ({shot.transition})" if shot.transition in ("dissolve", "fade") else ""
    return f"Shot {shot.shot}{gradual}"


def caption(shot: Shot) -> str:
    words = label(shot, confidence=True)
    return f"{title(shot)}: {words}" if words else title(shot)
