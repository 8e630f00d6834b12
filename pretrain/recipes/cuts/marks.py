"""Films with marked boundaries, and the rule by which found boundaries are scored."""

import csv
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

SLACK = {"cut": 1, "gradual": 2}  # frames


class Mark(NamedTuple):
    first: int
    last: int
    kind: str  # cut, gradual or unsure


def marked_films(data: Path) -> dict[str, tuple[Path, list[Mark]]]:
    films = {}
    for sheet in sorted((data / "cuts").glob("*.csv")):
        beside = sheet.with_suffix(".mp4")
        rows = csv.DictReader(sheet.read_text().splitlines())
        marks = [Mark(int(r["first_frame"]), int(r["last_frame"]), r["kind"]) for r in rows]
        films[sheet.stem] = beside if beside.exists() else data / "films" / beside.name, marks
    return films


def compare(found: Iterable[int], marks: list[Mark]) -> tuple[list[Mark], list[int]]:
    """The marks that were missed, and the found frames that are false.

    A cut takes one boundary. A gradual transition takes up to two, for its two ends.
    """
    left, missed = sorted(found), []
    for mark in sorted(mark for mark in marks if mark.kind == "cut"):
        near = _near(left, mark)
        if near:
            left.remove(min(near, key=lambda frame: abs(frame - mark.first)))
        else:
            missed.append(mark)
    gradual = [mark for mark in marks if mark.kind == "gradual"]
    for turn in range(2):
        for mark in gradual:
            if near := _near(left, mark):
                left.remove(near[0])
            elif not turn:
                missed.append(mark)
    unsure = [mark for mark in marks if mark.kind == "unsure"]
    return missed, [f for f in left if not any(m.first <= f <= m.last for m in unsure)]


def tally(found: Iterable[int], marks: list[Mark]) -> Counter[str]:
    missed, false = compare(found, marks)
    kinds = [mark.kind for mark in marks] + [f"missed {mark.kind}" for mark in missed]
    return Counter(kinds + ["false"] * len(false))


def figures(counts: Counter[str]) -> dict[str, float]:
    missed = counts["missed cut"] + counts["missed gradual"]
    right = counts["cut"] + counts["gradual"] - missed
    return {
        "F1": 2 * right / (2 * right + missed + counts["false"]),
        "precision": right / (right + counts["false"]),
        "recall of cuts": 1 - counts["missed cut"] / counts["cut"],
        "recall of gradual": 1 - counts["missed gradual"] / counts["gradual"],
    }


def _near(frames: list[int], mark: Mark) -> list[int]:
    slack = SLACK[mark.kind]
    return [frame for frame in frames if mark.first - slack <= frame <= mark.last + slack]
