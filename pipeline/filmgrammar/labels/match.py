"""Which label a shot takes, when labels hang on times and shots begin where a detector says."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.labels.label import Verdict

IGNORED_SHARE = 0.2  # of the shot: a smaller overlap is ignored
NEEDED_SHARE = 0.5
_SLACK_S = 1e-3  # label files hold milliseconds


class Match(NamedTuple):
    verdict: Verdict
    contested: tuple[str, ...]  # the tasks for which the shot lies under two different labels


class Coverage:
    """One film's labels, as (start, end, verdict), ready to be asked about any shot."""

    def __init__(self, labels: Iterable[tuple[float, float, Verdict]]) -> None:
        self._labels = sorted(labels, key=lambda label: label[0])
        self._starts = [start_s for start_s, _, _ in self._labels]
        self._reach = list(accumulate((end_s for _, end_s, _ in self._labels), max))

    def match(self, start_s: float, end_s: float) -> Match:
        near = self._labels[bisect_left(self._reach, start_s) : bisect_left(self._starts, end_s)]
        overlaps = [(verdict, min(end_s, to) - max(start_s, since)) for since, to, verdict in near]
        least_s, needed_s = (
            s * (end_s - start_s) - _SLACK_S for s in (IGNORED_SHARE, NEEDED_SHARE)
        )
        covered: dict[str, dict[str, float]] = {}
        for field in (*TASKS, "left_out"):
            sums: dict[str, float] = defaultdict(float)
            for verdict, overlap_s in overlaps:
                if name := getattr(verdict, field):
                    sums[name] += overlap_s
            covered[field] = {name: total for name, total in sums.items() if total >= least_s}
        reasons = covered["left_out"]
        if reasons and sum(reasons.values()) >= needed_s:
            return Match(Verdict(left_out=max(reasons, key=reasons.__getitem__)), ())
        contested = tuple(task for task in TASKS if len(covered[task]) + bool(reasons) > 1)
        classes = {
            str(task): name
            for task in TASKS
            for name, total in covered[task].items()
            if total >= needed_s and task not in contested
        }
        return Match(Verdict(**classes), contested)


def match_labels(shots: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """For each row of a shot table: scale, movement, left_out, and whether a task is contested."""
    said = labels[["scale", "movement", "left_out"]]
    by_film = defaultdict(list)
    for film, start_s, end_s, cells in zip(
        labels["film"],
        labels["start_s"],
        labels["end_s"],
        said.astype(object).where(said.notna(), None).to_numpy(),
        strict=True,
    ):
        by_film[film].append((start_s, end_s, Verdict(*cells)))
    coverage = {film: Coverage(by_film[film]) for film in shots["film"].unique()}
    ranges = shots[["film", "start_s", "end_s"]].itertuples(index=False)
    matches = (coverage[film].match(start_s, end_s) for film, start_s, end_s in ranges)
    rows = [(v.scale, v.movement, v.left_out, bool(contested)) for v, contested in matches]
    types = {"scale": "str", "movement": "str", "left_out": "str", "contested": "bool"}
    return pd.DataFrame(rows, index=shots.index, columns=list(types)).astype(types)
