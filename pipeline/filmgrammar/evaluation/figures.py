"""The figures of `evaluate` and of `score`.

They read a table of answers: a row per shot with `group` (its film), `label`, `guess` and
`confidence`. A shot without a guess counts as wrong.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from filmgrammar.classes import Task

FEWEST_EXAMPLES = 5  # a rarer class would swing macro-F1 by its luck
CONFIDENCE_BINS = 10
DRAWN_AT_ONCE = 100  # resamples


def figures(
    answers: pd.DataFrame, task: Task, classes: Sequence[str], *, resamples: int = 2000
) -> dict[str, Any]:
    label, guess = answers.label, answers.guess.fillna("")
    right = label == guess
    commonest = label.mode()[0]
    low, high = film_interval(right, answers.group, resamples)
    found = {
        "accuracy": right.mean(),
        "accuracy_low": low,
        "accuracy_high": high,
        "macro_f1": macro_f1(label, guess),
        "majority_accuracy": (label == commonest).mean(),
        "majority_macro_f1": macro_f1(label, pd.Series(commonest, label.index)),
    }
    if task == "scale":
        rank = {name: place for place, name in enumerate(classes)}
        found["within_one"] = ((label.map(rank) - guess.map(rank)).abs() <= 1).mean()
    if (rated := answers.confidence.dropna()).size:
        found["calibration_error"] = calibration_error(rated, right[rated.index])
        found["confident_half_accuracy"] = right[rated.nlargest(-(-rated.size // 2)).index].mean()
    recall = right.groupby(label).mean()
    return {
        **{name: round(float(value), 4) for name, value in found.items()},
        "recall": {name: round(float(recall[name]), 4) for name in classes if name in recall},
        "shots": len(answers),
        "films": answers.group.nunique(),
    }


def macro_f1(label: pd.Series, guess: pd.Series) -> float:
    """Over the classes with enough examples, or over all that occur if none has enough."""
    counts = label.value_counts()
    names = (
        counts.index[counts >= FEWEST_EXAMPLES] if counts.max() >= FEWEST_EXAMPLES else counts.index
    )
    scores = [
        2 * ((label == name) & (guess == name)).sum() / (counts[name] + (guess == name).sum())
        for name in names
    ]
    return float(np.mean(scores))


def film_interval(right: pd.Series, group: pd.Series, resamples: int) -> np.ndarray:
    """A 95% interval for accuracy. Whole films are drawn, since a film's shots are alike."""
    films = right.groupby(group).agg(["sum", "size"]).sort_values(["size", "sum"]).to_numpy()
    rng = np.random.default_rng(0)
    rounds = [min(DRAWN_AT_ONCE, resamples - done) for done in range(0, resamples, DRAWN_AT_ONCE)]
    totals = np.vstack([rng.choice(films, (n, len(films))).sum(axis=1) for n in rounds])
    return np.percentile(totals[:, 0] / totals[:, 1], [2.5, 97.5])


def calibration_error(confidence: pd.Series, right: pd.Series) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return float((confidence - right).groupby(bins).sum().abs().sum() / len(confidence))


def set_id(shots: pd.DataFrame) -> str:
    """Changes when the films, boundaries or labels that were scored do."""
    known = shots[["digest", "start_frame", "end_frame", "scale", "movement"]]
    lines = sorted(known.to_csv(index=False, header=False).splitlines())
    return "set-" + hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]
