"""Ending a command on many films, where a bad film never costs the others."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from filmgrammar.exports.write import write_table
from filmgrammar.progress import say
from filmgrammar.shots.batch import joined
from filmgrammar.shots.table import warnings_of
from filmgrammar.work.runner import Outcome

SHOWN = [
    *("film", "shot", "start_frame", "start_s", "end_s", "transition", "kind"),
    *("scale", "scale_confidence", "movement", "movement_confidence", "direction", "speed"),
]


def finish(
    outcome: Outcome[pa.Table],
    outputs: Sequence[Path],
    summary: Callable[[pd.DataFrame], str] | None = None,
) -> None:
    """Write the films' tables as one to each output, or print it if there is none.

    Films that can't be read are listed at the end, and the exit status is then 1.
    """
    try:
        if outcome.results:
            if len(outcome.worked_on) < len(outcome.results):
                outcome.say_work("films")
            table = joined(outcome.results.values())
            for warning in warnings_of(table):
                say(warning)
            _deliver(table, outputs)
            if summary:
                say(summary(table))
    finally:
        for fault in outcome.faults.values():
            say(f"error: {fault}")
    if outcome.faults:
        if (films := len(outcome.results) + len(outcome.faults)) > 1:
            say(f"{len(outcome.faults)} of {films} films could not be read.")
        sys.exit(1)


def _deliver(table: pd.DataFrame, outputs: Sequence[Path]) -> None:
    for path in outputs:
        write_table(table, path)
        say(f"{path}: {len(table)} shot(s) of {table['film'].nunique()} film(s)")
    if not outputs:
        shown = table[SHOWN].dropna(axis="columns", how="all")
        shown = shown.rename(columns=lambda name: "conf." if "confidence" in name else name)
        print(shown.to_string(index=False, na_rep="", float_format="{:.2f}".format), flush=True)
