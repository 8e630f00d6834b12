"""Which label a shot takes, when labels hang on times and shots begin where a detector says."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.labels.label import Verdict

ENOUGH = 0.5  # of a shot, for a label to be its own
IGNORED = 0.2  # an overlap under this share of a shot is a boundary set a little off
ROUNDING = 1e-6
_FIELDS = (*TASKS, "left_out")


class Match(NamedTuple):
    verdict: Verdict
    contested: bool  # the shot lies under two different labels, and takes neither


class Coverage:
    """One film's labels, as (start, end, verdict), ready to be asked about any shot."""

    def __init__(self, labels: Iterable[tuple[float, float, Verdict]]) -> None:
        self._labels = sorted(labels, key=lambda label: label[0])
        self._starts = [start_s for start_s, _, _ in self._labels]
        self._reach = list(accumulate((end_s for _, end_s, _ in self._labels), max))

    def match(self, start_s: float, end_s: float) -> Match:
        shares: dict[tuple[str, str], float] = defaultdict(float)
        near = slice(bisect_left(self._reach, start_s), bisect_left(self._starts, end_s))
        for since_s, to_s, verdict in self._labels[near]:
            overlap_s = max(min(end_s, to_s) - max(start_s, since_s), 0)
            for field in _FIELDS:
                if word := getattr(verdict, field):
                    shares[field, word] += overlap_s / max(end_s - start_s, ROUNDING)
        counted = [field for (field, _), share in shares.items() if share >= IGNORED - ROUNDING]
        if any(counted.count(task) > 1 for task in TASKS):
            return Match(Verdict(), True)
        own = {field: word for (field, word), s in shares.items() if s >= ENOUGH - ROUNDING}
        left_out = own.get("left_out")
        return Match(Verdict(left_out=left_out) if left_out else Verdict(**own), False)


def match_labels(shots: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """`scale`, `movement` and, where a shot has neither, the `reason`; indexed like `shots`."""
    by_film = defaultdict(list)
    cells = labels[["film", "start_s", "end_s", *_FIELDS]].astype(object)
    for film, start_s, end_s, *said in cells.where(cells.notna(), None).to_numpy():
        by_film[film].append((start_s, end_s, Verdict(*said)))
    coverage = {film: Coverage(by_film[film]) for film in shots["film"].unique()}
    rows = []
    for film, start_s, end_s in shots[["film", "start_s", "end_s"]].itertuples(index=False):
        verdict, contested = coverage[film].match(start_s, end_s)
        missing = "under two labels" if contested else "unlabelled"
        rows.append((verdict.scale, verdict.movement, verdict.left_out if verdict else missing))
    return pd.DataFrame(rows, shots.index, [*TASKS, "reason"], dtype="str")
