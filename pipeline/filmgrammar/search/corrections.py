"""Bringing a person's labels into a shot table, from its own cells or from label files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.search.words import CHOICES, Classes, read_choice
from filmgrammar.sheet import is_blank
from filmgrammar.shots.saved import place_of
from filmgrammar.shots.table import by_a_person, is_set_aside

# The directions that go with a movement. Where there is only one, the movement implies it.
DIRECTIONS = {
    "static": (),
    "shake": (),
    "push": ("in",),
    "pull": ("out",),
    "pan": ("left", "right"),
    "tilt": ("up", "down"),
    "boom": ("up", "down"),
}


def with_typed_labels(table: pd.DataFrame) -> pd.DataFrame:
    """A `joined` table, with the classes that were typed into it spelt as classes."""
    table = table.copy(deep=False)
    for task in TASKS:
        guess = table[f"{task}_guess"] = table[f"{task}_guess"].str.strip()
        _respell(table, task, Classes(task, guess.dropna().unique()).read)
    for column in CHOICES:
        _respell(table, column, partial(_choice, column))
    if (aside := is_set_aside(table)).any():
        for task in TASKS:
            table[task] = table[task].mask(aside & ~by_a_person(table, task))
    return _made_consistent(table)


def _choice(column: str, text: str) -> str | None:
    return None if is_blank(text.strip()) else read_choice(column, text)


def _respell(table: pd.DataFrame, column: str, read: Callable[[str], str | None]) -> None:
    spelt = {}
    for word in table[column].dropna().unique():
        try:
            spelt[word] = read(word)
        except ValueError as cause:
            raise InputError(f"{place_of(table, table[column] == word)}: {cause}.") from cause
    if any(word != name for word, name in spelt.items()):
        table[column] = table[column].map(spelt).astype("str")


def with_label_files(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Each shot takes the label that covers it, unless its own cell was corrected."""
    from filmgrammar.labels.match import match_labels
    from filmgrammar.search.labelled import labels_for

    labels = labels_for(table, path)
    shots = table[table["film"].isin(labels["film"].unique())]
    matched = match_labels(shots, labels).reindex(table.index)
    table, taken = table.copy(deep=False), pd.Series(False, table.index)
    typed = {task: by_a_person(table, task) & table[f"{task}_guess"].notna() for task in TASKS}
    for task in TASKS:
        given, guess = matched[task], table[f"{task}_guess"]
        if (differs := typed[task] & given.notna() & (given != table[task])).any():
            row = table[differs].iloc[0]
            say(
                f"warning: {differs.sum()} {task} cell(s) corrected in the table differ from "
                f"{path} and are kept, such as shot {row['shot']} of {row['film']}."
            )
        takes = given.notna() & ~differs
        table[task] = table[task].mask(takes, given)
        table[f"{task}_guess"] = guess.mask(takes & (given == guess))  # accepted, so no guess now
        table[f"{task}_confidence"] = table[f"{task}_confidence"].mask(takes)
        taken |= takes
    reason = matched["reason"].str.lower()
    no_picture = reason.isin(["titles", "black"]) & ~(typed["scale"] | typed["movement"])
    table["kind"] = table["kind"].mask(no_picture, reason)
    table.loc[no_picture, list(TASKS)] = None
    table["mixed"] = table["mixed"].mask(reason == "mixed movement", True)
    say(f"{path}: {(taken | no_picture).sum()} shot(s) take a person's labels from here.")
    if contested := (reason == "under two labels").sum():
        say(
            f"warning: {contested} shot(s) lie under two labels and keep their guesses. If you "
            "mended boundaries in `review`, run `analyze` again, which follows them."
        )
    return _made_consistent(table)


def _made_consistent(table: pd.DataFrame) -> pd.DataFrame:
    """Drop what the model said beside a guess that a person has overruled."""
    overruled = {}
    for task in TASKS:
        was_guessed = table[f"{task}_guess"].notna() | table["model"].notna()
        overruled[task] = by_a_person(table, task) & was_guessed
    if not any(rows.any() for rows in overruled.values()):
        return table
    for task, rows in overruled.items():
        table[f"{task}_confidence"] = table[f"{task}_confidence"].mask(rows)
        table["kind"] = table["kind"].mask(rows & table[task].notna(), "picture")
    moved, movement = overruled["movement"], table["movement"].str.lower()
    direction = table["direction"].mask(moved & movement.isna())
    for name, ways in DIRECTIONS.items():
        unfit = moved & (movement == name) & ~direction.isin(ways)
        direction = direction.mask(unfit, ways[0] if len(ways) == 1 else None)
    # A shot that was taken for static has no measured speed.
    speed = table["speed"].mask(moved & (movement.isna() | (table["speed"] == 0)))
    return table.assign(direction=direction, speed=speed.mask(moved & (movement == "static"), 0.0))
