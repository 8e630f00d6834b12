"""A shot table against label files."""

from pathlib import Path
from typing import Any

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.evaluation.figures import figures
from filmgrammar.labels.clock import clocks_of
from filmgrammar.labels.match import match_labels
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams
from filmgrammar.progress import say
from filmgrammar.shots.saved import check_has
from filmgrammar.shots.table import by_a_person


def table_answers(table: pd.DataFrame, labels: pd.DataFrame, task: Task) -> pd.DataFrame:
    """A row for each shot that takes a label, by the manifest's rule."""
    return _answers(table, match_labels(table, labels), task)


def _answers(table: pd.DataFrame, matched: pd.DataFrame, task: Task) -> pd.DataFrame:
    answers = {
        "group": table.film,
        "label": matched[task],
        "guess": table[task],
        "confidence": table[f"{task}_confidence"],
    }
    return pd.DataFrame(answers).dropna(subset="label")


def score_table(
    table: pd.DataFrame, path: Path, params: LabelsParams
) -> dict[Task, dict[str, Any]]:
    """The figures of each task that has both labels and guesses."""
    check_has(table, "rate", "labels")
    labels = read_labels(path, params, clocks_of(table), pass_over_others=True)
    matched, scores = match_labels(table, labels), {}
    for task in TASKS:
        answers = _answers(table, matched, task)
        if foreign := sorted(set(answers.guess.dropna()) - set(params.classes(task))):
            raise InputError(
                f"the table's {task} class {foreign[0]} is not among labels.{task} "
                f"({', '.join(params.classes(task))}). Analyse with the --model of these classes."
            )
        if answers.guess.notna().any():
            if corrected := (by_a_person(table, task) & table[f"{task}_guess"].notna()).sum():
                say(f"warning: the {task} figures include {corrected} corrected guess(es).")
            scores[task] = figures(answers, task, params.classes(task))
            scores[task]["labels"] = int(labels[task].notna().sum())
    if not scores:
        raise InputError(
            f"{path}: none of its labels meets a shot that has a class. Give a table from "
            "`filmgrammar analyze`, and label files for its films "
            f"({', '.join(table.film.unique()[:5])})."
        )
    return scores
