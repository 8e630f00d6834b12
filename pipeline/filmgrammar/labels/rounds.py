"""What several rounds of labelling, and the leader's decisions, add up to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from filmgrammar.classes import TASKS
from filmgrammar.labels.label import Label, Verdict
from filmgrammar.labels.match import IGNORED
from filmgrammar.labels.ranges import ROUNDING_S

UNSETTLED = "rounds differ"
ONE_ROUND = "one round only"


def settle(decided: Verdict, votes: Sequence[Verdict]) -> tuple[Verdict, dict[str, str]]:
    """What stands for one shot, and why each task that is still open is so.

    The leader's word stands. Otherwise two rounds must say the same, and none anything else.
    """
    if decided.left_out:
        return Verdict(left_out=decided.left_out), {}
    reasons = [vote.left_out for vote in votes if vote.left_out]
    if len(reasons) > 1 and len(reasons) == sum(map(bool, votes)) and not decided:
        return Verdict(left_out=reasons[0]), {}
    classes, open_tasks = {}, {}
    for task in TASKS:
        given = [name for vote in votes if (name := getattr(vote, task))]
        if name := getattr(decided, task):
            classes[task] = name
        elif len(set(given)) > 1 or (given and reasons):
            open_tasks[str(task)] = UNSETTLED
        elif len(given) > 1:
            classes[task] = given[0]
        elif given or (reasons and not decided and len(reasons) == sum(map(bool, votes))):
            open_tasks[str(task)] = ONE_ROUND
    return Verdict(classes.get("scale"), classes.get("movement")), open_tasks


def merge_rounds(
    decided: Iterable[Label], rounds: Sequence[Iterable[Label]]
) -> tuple[list[Label], list[str]]:
    """The settled labels, and a reason for each range that is not wholly settled."""
    by_film: dict[str, list[list[Label]]] = defaultdict(
        lambda: [[] for _ in range(len(rounds) + 1)]
    )
    for at, labels in enumerate((decided, *rounds)):
        for label in sorted(labels, key=lambda label: label.start_s):
            by_film[label.film][at].append(label)
    merged: list[Label] = []
    waiting = []
    for sources in by_film.values():
        for start_s, end_s, covering in _pieces(sources):
            said = [label.verdict if label else Verdict() for label in covering]
            verdict, open_tasks = settle(said[0], said[1:])
            reason = UNSETTLED if UNSETTLED in open_tasks.values() else ONE_ROUND
            shortest_s = min(label.end_s - label.start_s for label in covering if label)
            if open_tasks and end_s - start_s >= IGNORED * shortest_s:  # not a mended boundary
                waiting.append(reason)
            first = next(label for label in covering if label)
            verdict = verdict or Verdict(left_out=reason)
            piece = replace(first, start_s=start_s, end_s=end_s, verdict=verdict)
            if merged and merged[-1].place is piece.place and merged[-1].verdict == verdict:
                piece = replace(piece, start_s=merged.pop().start_s)
            merged.append(piece)
    return merged, waiting


def _pieces(sources: list[list[Label]]) -> Iterable[tuple[float, float, list[Label | None]]]:
    """Cut time wherever any label begins or ends, since rounds may have had other boundaries."""
    edges = sorted({t for labels in sources for x in labels for t in (x.start_s, x.end_s)})
    starts = [[label.start_s for label in labels] for labels in sources]
    for start_s, end_s in pairwise(edges):
        covering = [
            labels[at] if (at := bisect_right(s, start_s) - 1) >= 0 and labels[at].end_s > start_s
            else None
            for labels, s in zip(sources, starts, strict=True)
        ]  # fmt: skip
        if any(covering) and end_s - start_s > ROUNDING_S:
            yield start_s, end_s, covering
