"""What `filmgrammar analyze` and `filmgrammar.analyze` share: from options to a per-film step."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from filmgrammar.analysis.analyze import Analyzer
from filmgrammar.errors import InputError
from filmgrammar.shots.edits import edited_shots
from filmgrammar.shots.given import given_shots
from filmgrammar.shots.table import whole_table
from filmgrammar.study.params import Params
from filmgrammar.video.discover import Film


def analysis(
    films: Sequence[Film], *, shots: Path | None, whole: bool, model: Path | None
) -> Callable[[Film], pd.DataFrame]:
    """Shots are found by the params, and mended by the edits, of the current folder."""
    if shots and whole:
        raise InputError("--shots and --whole each say where the shots are. Give one of them.")
    params = Params.nearby()
    shots_of: Callable[[Film], pd.DataFrame]
    if shots:
        shots_of = given_shots(shots, films, params.labels.first_timecode)
    elif whole:
        shots_of = whole_table
    else:
        shots_of = partial(edited_shots, params=params.shots, folder=params.data.edits)
    analyzer = Analyzer(model)
    return lambda film: analyzer.label(film, shots_of(film))
