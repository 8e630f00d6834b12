"""How far rounds of labelling agree."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from filmgrammar.classes import TASKS
from filmgrammar.labels.label import Verdict


def agreement(votes: Mapping[str, Sequence[Verdict]]) -> list[dict[str, Any]]:
    """Each pair of rounds on each task, over the shots to which both gave a class."""
    from sklearn.metrics import cohen_kappa_score

    figures = []
    for first, second in combinations(votes, 2):
        for task in TASKS:
            said = ([getattr(vote, task) for vote in votes[name]] for name in (first, second))
            pairs = [pair for pair in zip(*said, strict=True) if all(pair)]
            if not pairs:
                continue
            varied = len({name for pair in pairs for name in pair}) > 1  # else kappa is 0 / 0
            figures.append(
                {
                    "rounds": [first, second],
                    "task": task,
                    "shots": len(pairs),
                    "agreement": sum(a == b for a, b in pairs) / len(pairs),
                    "kappa": cohen_kappa_score(*zip(*pairs, strict=True)) if varied else None,
                }
            )
    return figures
