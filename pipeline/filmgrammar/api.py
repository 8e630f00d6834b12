"""The Python interface."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def analyze(
    path: str | PathLike[str],
    *,
    shots: str | PathLike[str] | None = None,
    whole: bool = False,
    model: str | PathLike[str] | None = None,
    ray: str | None = None,
) -> pd.DataFrame:
    """The shot table of a film, or of all the films in a folder.

    Results are remembered, so a second call works only on films that are new or changed.

    Args:
        path: A video file or a folder. With `whole`, still pictures count too.
        shots: A label file, shot table or edit list whose boundaries are to be used.
        whole: Take each file for one shot.
        model: A folder of models that `dvc repro` trained, in place of the shipped ones.
        ray: The address of a Ray cluster to do the work on, as HOST:PORT or auto.

    Raises:
        InputError: A file can't be read. The message names it and the cause.
    """
    from filmgrammar.analysis.job import analysis
    from filmgrammar.progress import say
    from filmgrammar.shots.batch import joined
    from filmgrammar.shots.table import warnings_of
    from filmgrammar.video.discover import find_films

    outcome = analysis(
        find_films([Path(path)], stills=whole),
        shots=Path(shots) if shots else None,
        whole=whole,
        model=Path(model) if model else None,
        ray=ray,
    )
    outcome.check()
    table = joined(outcome.results.values())
    for warning in warnings_of(table):
        say(warning)
    return table
