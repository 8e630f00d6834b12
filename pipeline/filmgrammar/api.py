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
) -> pd.DataFrame:
    """The shot table of a film, or of all the films in a folder.

    Args:
        path: A video file or a folder. With `whole`, still pictures count too.
        shots: A label file, shot table or edit list whose boundaries are to be used.
        whole: Take each file for one shot.
        model: A folder of models that `dvc repro` trained, in place of the shipped ones.

    Raises:
        InputError: A file can't be read. The message names it and the cause.
    """
    import pandas as pd

    from filmgrammar.analysis.job import analysis
    from filmgrammar.progress import say
    from filmgrammar.shots.table import warnings_of
    from filmgrammar.video.discover import find_films

    films = find_films([Path(path)], stills=whole)
    analyse = analysis(
        films,
        shots=Path(shots) if shots else None,
        whole=whole,
        model=Path(model) if model else None,
    )
    table = pd.concat(map(analyse, films), ignore_index=True)
    for warning in warnings_of(table):
        say(warning)
    return table
