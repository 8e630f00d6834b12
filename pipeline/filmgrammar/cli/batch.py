"""Running one function over many films, where a bad film never costs the others."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.write import check_outputs, write_table
from filmgrammar.progress import say, track
from filmgrammar.shots.table import warnings_of
from filmgrammar.video.discover import Film

SHOWN = [
    *("film", "shot", "start_frame", "start_s", "end_s", "transition", "kind"),
    *("scale", "scale_confidence", "movement", "movement_confidence", "direction", "speed"),
]


def run_batch(
    films: Sequence[Film],
    work: Callable[[Film], pd.DataFrame],
    outputs: Sequence[Path],
    *,
    other_inputs: Sequence[Path] = (),
    summary: Callable[[pd.DataFrame], str] | None = None,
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
            table = pd.concat(tables, ignore_index=True)
            _deliver(table, outputs)
            if summary:
                say(summary(table))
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
    if not outputs:
        shown = table[SHOWN].dropna(axis="columns", how="all")
        shown = shown.rename(columns=lambda name: "conf." if "confidence" in name else name)
        print(shown.to_string(index=False, na_rep="", float_format="{:.2f}".format), flush=True)
