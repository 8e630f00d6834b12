"""Running one function over many films, where a bad film never costs the others."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.tables import csv_text
from filmgrammar.exports.write import check_outputs, write_table
from filmgrammar.progress import say, track
from filmgrammar.shots.table import warnings_of
from filmgrammar.video.discover import Film

SHOWN = ["film", "shot", "start_s", "end_s", "transition", "kind", "scale", "movement", "direction"]


def run_batch(
    films: Sequence[Film],
    work: Callable[[Film], pd.DataFrame],
    outputs: Sequence[Path],
    *,
    other_inputs: Sequence[Path] = (),
) -> None:
    """Write the films' tables as one to each output, or print it if there is none.

    Films that can't be read are listed at the end, and the exit status is then 1.
    """
    check_outputs(outputs, [*(film.path for film in films), *other_inputs])
    tables, failures = [], []
    for film in track(films, "films", len(films)):
        try:
            tables.append(work(film))
        except InputError as error:
            failures.append(str(error))
        except OSError as error:
            failures.append(f"{film.path}: {error}")
        else:
            for warning in warnings_of(tables[-1]):
                say(warning)
    try:
        if tables:
            _deliver(pd.concat(tables, ignore_index=True), outputs)
    finally:
        for failure in failures:
            say(f"error: {failure}")
    if failures:
        if len(films) > 1:
            say(f"{len(failures)} of {len(films)} films could not be read.")
        sys.exit(1)


def _deliver(table: pd.DataFrame, outputs: Sequence[Path]) -> None:
    for path in outputs:
        write_table(table, path)
        say(f"{path}: {len(table)} shot(s) of {table['film'].nunique()} film(s)")
    if outputs:
        return
    if sys.stdout.isatty():
        shown = table[SHOWN].dropna(axis="columns", how="all")
        print(shown.to_string(index=False, na_rep="", float_format="{:.2f}".format))
    else:
        sys.stdout.write(csv_text(table))
