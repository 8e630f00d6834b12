"""The figures of film style. The page draws these, and works out none of its own.

Lengths, shares and rates are of picture shots. Black and titles are counted apart.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from filmgrammar.classes import TASKS, Task
from filmgrammar.report.rows import PICTURE, FilmShots, Shot
from filmgrammar.shots.table import TRANSITIONS

BIN_WIDTHS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)
MOST_BINS = 24
WINDOWS_S = (5, 10, 20, 30, 60, 120, 300, 600)
STEPS_IN_WINDOW = 10
ROUNDING_S = 1e-5  # the table's times are rounded, so a length may fall just short of a bin's edge

Figures = dict[str, Any]


def figures(films: Sequence[FilmShots], classes: Mapping[Task, Sequence[str]]) -> Figures:
    """Of one film, or of several together."""
    shots = [shot for film in films for shot in film.shots]
    pictures = [shot for shot in shots if shot.kind == PICTURE]
    pairs = [pair for film in films for pair in film.with_previous()]
    lengths = np.array([shot.length_s for shot in pictures if not shot.is_still])
    is_unbroken = len(films) == 1 and not films[0].has_gaps
    return {
        "pictures": len(pictures),
        "stills": len(pictures) - len(lengths),
        "apart": apart(shots),
        "lengths": spread(lengths),
        "histogram": histogram(lengths),
        "rate": cutting_rate(films[0].shots) if is_unbroken else None,
        "shares": {task: shares(pictures, task, classes[task]) for task in TASKS},
        "origins": {task: origins(pictures, task) for task in TASKS},
        "follows": follows(pairs, classes["scale"]),
        "transitions": transitions(pairs),
    }


def apart(shots: Sequence[Shot]) -> list[Figures]:
    return [
        {"kind": kind, "shots": len(of_kind), "seconds": _screen_time(of_kind)}
        for kind in sorted({shot.kind for shot in shots} - {PICTURE})
        if (of_kind := [shot for shot in shots if shot.kind == kind])
    ]


def spread(lengths: np.ndarray) -> Figures | None:
    if not len(lengths):
        return None
    ranked = np.percentile(lengths, [0, 25, 50, 75, 100]).tolist()
    return dict(zip(("least", "q1", "median", "q3", "most"), ranked, strict=True)) | {
        "shots": len(lengths),
        "total": lengths.sum(),
        "mean": lengths.mean(),
        "sd": lengths.std(ddof=1) if len(lengths) > 1 else None,
    }


def histogram(lengths: np.ndarray) -> list[Figures]:
    """Bins of one round width that hold their lower edge. The few longest shots share the last."""
    if len(lengths) < 2:
        return []
    usual_s = max(np.percentile(lengths, 95), lengths.mean())
    width_s = next((w for w in BIN_WIDTHS_S if usual_s < w * MOST_BINS), BIN_WIDTHS_S[-1])
    bins = np.minimum((lengths + ROUNDING_S) // width_s, MOST_BINS).astype(int)
    return [
        {
            "from": round(at * width_s, 1),
            "to": round((at + 1) * width_s, 1) if at < MOST_BINS else None,
            "shots": count,
        }
        for at, count in enumerate(np.bincount(bins).tolist())
    ]


def cutting_rate(shots: Sequence[Shot]) -> Figures | None:
    """Picture shots a minute of picture, in a moving window, for a film without gaps.

    A shot counts by the part of it that is inside the window, so over a whole film this is 60
    divided by the mean length. A window that is mostly black or titles has no rate.
    """
    timed = [shot for shot in shots if shot.kind == PICTURE and shot.length_s > 0]
    if len(timed) < 2:
        return None
    end_s = shots[-1].end_s
    window_s = next((w for w in WINDOWS_S if end_s <= 15 * w), WINDOWS_S[-1])
    times = np.append(np.arange(0, end_s - ROUNDING_S, window_s / STEPS_IN_WINDOW), end_s)
    starts, ends = np.clip([times - window_s / 2, times + window_s / 2], 0, end_s)
    edges = np.ravel([(shot.start_s, shot.end_s) for shot in timed])

    def inside(amounts: Sequence[float]) -> np.ndarray:
        so_far = np.cumsum(np.ravel([(0, amount) for amount in amounts]))
        return np.interp(ends, edges, so_far) - np.interp(starts, edges, so_far)

    counts, seconds = inside([1] * len(timed)), inside([shot.length_s for shot in timed])
    is_picture = seconds >= (ends - starts) / 2 - ROUNDING_S
    return {
        "window_s": window_s,
        "overall": 60 * len(timed) / _screen_time(timed),
        "points": [
            [round(time_s, 3), round(60 * count / span_s, 3) if known else None]
            for time_s, count, span_s, known in zip(times, counts, seconds, is_picture, strict=True)
        ],
    }


def shares(pictures: Sequence[Shot], task: Task, classes: Sequence[str]) -> list[Figures]:
    """Each class's part of the shots that have a label. A still has no screen time."""
    labelled = [shot for shot in pictures if shot.labels[task].name]
    total_s = _screen_time(labelled)
    found = []
    for name in classes if labelled else ():
        shots = [shot for shot in labelled if shot.labels[task].name == name]
        seconds = _screen_time(shots)
        found.append(
            {
                "shots": len(shots),
                "by_count": len(shots) / len(labelled),
                "seconds": seconds,
                "by_time": seconds / total_s if total_s else None,
            }
        )
    return found


def origins(pictures: Sequence[Shot], task: Task) -> Figures:
    """Who gave the labels."""
    labelled = [shot for shot in pictures if shot.labels[task].name]
    guessed = Counter(shot.model for shot in labelled if not shot.labels[task].by_person)
    return {
        "models": guessed.most_common(),
        "person": len(labelled) - guessed.total(),
        "none": len(pictures) - len(labelled),
    }


def follows(pairs: Sequence[tuple[Shot | None, Shot]], scales: Sequence[str]) -> Figures | None:
    """How often each scale (a column) comes directly after each (a row)."""
    seen = Counter((a.labels["scale"].name, b.labels["scale"].name) for a, b in pairs if a)
    counts = [[seen[before, after] for after in scales] for before in scales]
    if not (total := sum(map(sum, counts))):
        return None
    parts = [[count / sum(row) if any(row) else None for count in row] for row in counts]
    return {"pairs": total, "counts": counts, "shares": parts}


def transitions(pairs: Sequence[tuple[Shot | None, Shot]]) -> list[Figures]:
    """How shots begin, but for each film's first, which nothing leads to."""
    seen: Counter[tuple[str, bool]] = Counter()
    for before, shot in pairs:
        if shot.start_frame and shot.transition:
            is_apart = shot.kind != PICTURE or (before is not None and before.kind != PICTURE)
            seen[shot.transition, is_apart] += 1
    names = dict.fromkeys([*TRANSITIONS, *sorted(name for name, _ in seen)]) if seen else {}
    total = sum(seen[name, False] for name in names)
    return [
        {
            "name": name,
            "count": seen[name, False],
            "share": seen[name, False] / total if total else None,
            "apart": seen[name, True],
        }
        for name in names
    ]


def _screen_time(shots: Sequence[Shot]) -> float:
    return round(sum(shot.length_s for shot in shots if not shot.is_still), 6)
