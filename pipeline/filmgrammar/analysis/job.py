"""What `filmgrammar analyze` and `filmgrammar.analyze` share: from options to a per-film step."""

from collections.abc import Callable, Sequence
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
    """In a study's folder, shots are found by its params and mended by its edits."""
    if shots and whole:
        raise InputError("--shots and --whole each say where the shots are. Give one of them.")
    given = given_shots(shots, films) if shots else {}
    params = Params() if shots or whole else Params.nearby()
    analyzer = Analyzer(model)

    def analyse(film: Film) -> pd.DataFrame:
        if whole:
            return analyzer.label(film, whole_table(film))
        if shots:
            return analyzer.label(film, given[film.name])
        return analyzer.label(film, edited_shots(film, params.shots, params.data.edits))

    return analyse
