"""The paper's claims, each as a range for the difference between two rows, and their verdicts."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.experiments.difference import Difference, difference
from filmgrammar.experiments.rows import BASELINE_ROWS, ROWS

Answers = Mapping[tuple[str, Task], Sequence[pd.DataFrame]]  # by row and task, a table per seed

RELATIONS = {  # in points of accuracy
    "beats": (0, inf),
    "is 20 or more above": (20, inf),
    "is within 5 of": (-5, 5),
    "is within 3 of": (-3, 3),
    "is at most 3 above": (-inf, 3),
}


class Claim(NamedTuple):
    first: str
    relation: str
    second: str


CLAIMS = (
    Claim("lwsrnet", "beats", "sgnet"),
    Claim("frame", "beats", "i3d"),
    *(
        Claim("lwsrnet", "is within 5 of", row)
        for row in ("tsn", "r3d", "vh-pooling", "ro-textcnn")
    ),
    *(Claim("lwsrnet", "is 20 or more above", row) for row in ("dcr", "camhid", "2dmh")),
    Claim("lwsrnet", "beats", "depth-2"),
    Claim("depth-4", "is at most 3 above", "lwsrnet"),
    Claim("lwsrnet", "beats", "r3d-blocks"),
    Claim("lwsrnet", "beats", "r2plus1d-blocks"),
    Claim("lwsrnet", "beats", "frame"),
    Claim("flow", "beats", "frame"),
    Claim("all-four", "is within 3 of", "lwsrnet"),
    Claim("frame-saliency", "beats", "lwsrnet"),
    Claim("lwsrnet", "beats", "no-branch"),
    Claim("kinetics", "is at most 3 above", "lwsrnet"),
)


def verdict(found: Difference, relation: str) -> str:
    low, high = RELATIONS[relation]
    if low < found.low and found.high < high:
        return "holds"
    return "does not hold" if found.high < low or high < found.low else "undecided"


def judged(answers: Answers) -> pd.DataFrame:
    """A row for each claim and task. The last claims are our own, against the best baseline."""
    lines = [
        _line(claim, task, answers)
        for claim in CLAIMS
        for task in TASKS
        if task in ROWS[claim.first].tasks and task in ROWS[claim.second].tasks
    ]
    for task in TASKS:
        accuracies = {
            row: pd.concat(answers[row, task]).eval("label == guess").mean()
            for row in BASELINE_ROWS
            if (row, task) in answers
        }
        if accuracies:
            best = max(accuracies, key=accuracies.__getitem__)
            lines.append(_line(Claim("ours", "beats", best), task, answers))
    return pd.DataFrame(lines, columns=["claim", "task", *Difference._fields, "verdict"])


def judged_costs(efficiency: pd.DataFrame) -> pd.DataFrame:
    """LWSRNet against SGNet, in percent. Counts need no interval."""
    lines = []
    for task, own in efficiency.groupby("task", sort=False):
        first, second = (own[own.model == ROWS[row].title].iloc[0] for row in ("lwsrnet", "sgnet"))
        for column, what in (("million_parameters", "parameters"), ("gflops", "GFLOPs")):
            change = 100 * (first[column] / second[column] - 1)
            claim = f"[{first.model}] has fewer {what} than [{second.model}] (in %)"
            found = "holds" if change < 0 else "does not hold"
            lines.append({"claim": claim, "task": task, "points": change, "verdict": found})
    return pd.DataFrame(lines)


def _line(claim: Claim, task: Task, answers: Answers) -> dict[str, object]:
    first, second = (f"[{ROWS[row].title}]" for row in (claim.first, claim.second))
    line = {"claim": f"{first} {claim.relation} {second}", "task": task}
    if (claim.first, task) not in answers or (claim.second, task) not in answers:
        return {**line, "verdict": "not run"}
    found = difference(answers[claim.first, task], answers[claim.second, task])
    return {**line, **found._asdict(), "verdict": verdict(found, claim.relation)}
