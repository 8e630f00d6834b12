"""Ending a command on many films, where a bad film never costs the others."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from filmgrammar.exports.write import deliver
from filmgrammar.progress import say
from filmgrammar.shots.batch import joined
from filmgrammar.shots.table import warnings_of
from filmgrammar.work.runner import Outcome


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
            deliver(table, outputs)
            if summary:
                say(summary(table))
    finally:
        for fault in outcome.faults.values():
            say(f"error: {fault}")
    if outcome.faults:
        if (films := len(outcome.results) + len(outcome.faults)) > 1:
            say(f"{len(outcome.faults)} of {films} films could not be read.")
        sys.exit(1)
