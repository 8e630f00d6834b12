"""Giving each shot the label that covers it. The manifest and `score` share this rule."""

from collections import Counter

import numpy as np
import pandas as pd

from filmgrammar.classes import TASKS

ENOUGH = 0.5  # of a shot, for a label to be its own
IGNORED = 0.2  # an overlap under this share of a shot is a boundary set a little off
ROUNDING = 1e-6


def match_labels(shots: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """`scale`, `movement` and, where a shot has neither, the `reason`; indexed like `shots`."""
    by_film = {film: ranges.sort_values("start_s") for film, ranges in labels.groupby("film")}
    rows = {}
    for film, own in shots.groupby("film"):
        ranges = by_film.get(film, labels[:0])
        starts, ends = ranges.start_s.to_numpy(), ranges.end_s.to_numpy()
        words = {name: ranges[name].to_numpy() for name in (*TASKS, "left_out")}
        for index, start, end in zip(own.index, own.start_s, own.end_s, strict=True):
            near = slice(np.searchsorted(ends, start, "right"), np.searchsorted(starts, end))
            overlaps = np.minimum(ends[near], end) - np.maximum(starts[near], start)
            shares = overlaps / max(end - start, ROUNDING)
            rows[index] = _verdict({name: _cover(w[near], shares) for name, w in words.items()})
    matched = pd.DataFrame(list(rows.values()), list(rows), [*TASKS, "reason"], dtype="str")
    return matched.reindex(shots.index)


def _cover(words: np.ndarray, shares: np.ndarray) -> dict[str, float]:
    total: Counter[str] = Counter()
    for word, share in zip(words, shares, strict=True):
        if isinstance(word, str):
            total[word] += share
    return {word: share for word, share in total.items() if share >= IGNORED - ROUNDING}


def _verdict(covers: dict[str, dict[str, float]]) -> dict[str, str]:
    if any(len(covers[task]) > 1 for task in TASKS):
        return {"reason": "under two labels"}
    own = {
        name: word
        for name, cover in covers.items()
        for word, share in cover.items()
        if share >= ENOUGH - ROUNDING
    }
    if "left_out" in own:
        return {"reason": own["left_out"]}
    return own or {"reason": "unlabelled"}
