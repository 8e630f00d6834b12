"""Which shots a search asks for."""

import difflib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.labels.names import FilmNames, folded
from filmgrammar.progress import say
from filmgrammar.search.words import CHOICES, Classes, read_choice
from filmgrammar.timecode import standard_rate

ROUNDING_S = 2e-6  # times are kept to the microsecond
RATE_ROUNDING = 0.01


@dataclass(frozen=True, kw_only=True)
class Query:
    """A shot must meet every field, and any one of a field's words, which commas may divide."""

    scale: Sequence[str] = ()
    movement: Sequence[str] = ()
    direction: Sequence[str] = ()
    kind: Sequence[str] = ()
    transition: Sequence[str] = ()
    film: Sequence[str] = ()  # never divided, since a name may hold a comma
    rate: float | None = None  # frames a second
    min_length: float | None = None
    max_length: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None

    def select(self, table: pd.DataFrame) -> pd.DataFrame:
        """The shots that fit, by film and time."""
        fits = pd.Series(True, table.index)
        for column in (*TASKS, *CHOICES):
            if typed := getattr(self, column):
                words = [word.strip() for text in typed for word in text.split(",")]
                fits &= table[column].isin([_read(table, column, word) for word in words])
                if len(table) and column != "direction" and table[column].isna().all():
                    say(f"warning: no shot has a {column}. Give a table from `analyze`.")
        if self.film:
            names = table["film"].unique().tolist()
            fits &= table["film"].isin([n for typed in self.film for n in _films(names, typed)])
        if self.rate is not None:
            fits &= table["rate"].isin(_rates(table["rate"].dropna().unique().tolist(), self.rate))
        shortest, longest = self._bounds("length", math.inf)
        length = table["end_s"] - table["start_s"]
        fits &= length.between(shortest - ROUNDING_S, longest + ROUNDING_S)
        if self.min_confidence is not None or self.max_confidence is not None:
            fits &= self._confidence(table).between(*self._bounds("confidence", 1))
        order = ["film", "source", "start_frame"]
        return table[fits].sort_values(order, kind="stable", ignore_index=True)

    def _confidence(self, table: pd.DataFrame) -> pd.Series:
        """The lowest among the tasks that are asked about, or among both. A person is certain."""
        asked = {"scale": self.scale, "movement": self.movement or self.direction}
        tasks = [task for task in TASKS if asked[task]] or TASKS
        sure = [table[f"{t}_confidence"].fillna(1).where(table[t].notna()) for t in tasks]
        return pd.concat(sure, axis="columns").min(axis="columns")

    def _bounds(self, name: str, most: float) -> tuple[float, float]:
        bounds = {side: getattr(self, f"{side}_{name}") for side in ("min", "max")}
        for side, value in bounds.items():
            if value is not None and not 0 <= value <= most:
                wanted = "from 0 to 1, such as 0.8" if most == 1 else "of seconds, 0 or more"
                raise InputError(f"--{side}-{name} is {value:g}. Give a number {wanted}.")
        low, high = bounds["min"] or 0, most if bounds["max"] is None else bounds["max"]
        if low > high:
            raise InputError(f"--min-{name} is above --max-{name}, so no shot can fit. Swap them.")
        return low, high


def _read(table: pd.DataFrame, column: str, word: str) -> str:
    task: Task = "scale" if column == "scale" else "movement"
    try:
        if column in CHOICES:
            return read_choice(column, word)
        name = Classes(task, table[task].dropna().unique()).read(word, may_be_none=False)
    except ValueError as cause:
        raise InputError(f"--{column}: {cause}.") from cause
    # "pan left" reads as a pan, and would find the pans to the right as well.
    has_way = task == "movement" and word.casefold().endswith(("left", "right", "up", "down"))
    if has_way and str(name).casefold() != word.casefold():
        raise InputError(f'--movement: give "{word}" as --movement {name} and a --direction.')
    return str(name)


def _rates(rates: list[str], typed: float) -> list[str]:
    """23.98 is 24000/1001, and 24 is not."""
    values = {rate: float(standard_rate(Fraction(rate)) or Fraction(rate)) for rate in rates}
    if fits := [rate for rate, value in values.items() if abs(value - typed) < RATE_ROUNDING]:
        return fits
    known = ", ".join(f"{value:.5g}" for value in sorted(set(values.values())))
    raise InputError(f"--rate: no film has {typed:g} frames a second. The table has {known}.")


def _films(names: list[str], typed: str) -> list[str]:
    if fits := FilmNames(names).candidates(typed):
        return fits
    pattern = folded(typed)
    for fit in (lambda n: n.startswith(f"{pattern}/"), lambda n: fnmatchcase(n, pattern)):
        if fits := [name for name in names if fit(folded(name))]:
            return fits
    near = [name for name in names if pattern in folded(name)]
    near = near or difflib.get_close_matches(typed, names[:2000]) or names
    listed = ", ".join(near[:5]) + (", ..." if len(near) > 5 else "")
    raise InputError(
        f'--film: no film is named "{typed}". Give a name ({listed}), a folder, or a pattern '
        "such as '*take*'."
    )
