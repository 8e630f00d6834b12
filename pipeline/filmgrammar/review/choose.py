"""From the command line's options and the study's params to what a review works on."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from filmgrammar.analysis.job import Analyze, analysis
from filmgrammar.classes import CLASSES, TASKS
from filmgrammar.errors import InputError
from filmgrammar.labels.files import ROUNDS, round_folders
from filmgrammar.params.labels import LabelsParams
from filmgrammar.progress import say
from filmgrammar.review.reel import Guesser
from filmgrammar.review.setup import Setup
from filmgrammar.shots.batch import joined
from filmgrammar.study.params import Params
from filmgrammar.video.discover import Film, find_films
from filmgrammar.work.memo import key_of

if TYPE_CHECKING:
    from filmgrammar.analysis.analyze import Analyzer


def choose_setup(
    paths: Sequence[Path],
    *,
    round_name: str | None = None,
    blind: bool = False,
    settle: bool = False,
    model: Path | None = None,
    labels: Path | None = None,
    edits: Path | None = None,
) -> Setup:
    params = Params.nearby()
    folder = labels or params.data.labels
    if settle and round_name is not None:
        raise InputError("--settle sees every round, so it takes no --round. Give one of the two.")
    if settle and not round_folders(folder):
        raise InputError(f"{folder / ROUNDS}: no rounds to settle. Label with --round NAME first.")
    of_study = []
    with suppress(InputError):
        of_study = find_films([params.data.films])
    if not paths and not of_study:
        raise InputError(
            f"{params.data.films}: no films to review. Put some there, or name one: "
            "filmgrammar review film.mp4"
        )
    films = _as_in_study(find_films(paths), of_study, params.data.films) if paths else of_study
    if labels is None and of_study and (outside := set(films) - set(of_study)):
        say(
            f"warning: {min(outside).path} is not in {params.data.films}. Put it there before "
            "`dvc repro`, or keep its labels apart with --labels."
        )
    return Setup(
        films=films,
        labels=folder,
        edits=edits or params.data.edits,
        classes=params.labels,
        shots=params.shots,
        round=round_name,
        settle=settle,
        guesser=None if blind or settle else _guesser(model, params.labels),
        other_names=[film.name for film in of_study],
    )


def _as_in_study(named: Sequence[Film], of_study: Sequence[Film], folder: Path) -> list[Film]:
    """A film of the study keeps the name by which the pipeline knows it."""
    by_path, names = {f.path.resolve(): f for f in of_study}, {f.name for f in of_study}
    for film in named:
        if film.path.resolve() not in by_path and film.name in names:
            raise InputError(
                f"{film.path}: {folder} has another film named {film.name}, whose labels this "
                "would change. Rename one, or review that one."
            )
    return sorted({by_path.get(film.path.resolve(), film) for film in named})


def _guesser(model: Path | None, params: LabelsParams) -> Guesser:
    """The shipped networks are loaded only when a film needs them."""
    if model:
        from filmgrammar.analysis.models import load_models

        load_models(model)  # a wrong folder stops the command at once
    # Where a study has classes of its own, the shipped model's MS or LS may not be the study's.
    foreign = [t for t in TASKS if not model and not set(params.classes(t)) <= set(CLASSES[t])]
    dropped = [column for task in foreign for column in (task, f"{task}_confidence")]

    @cache
    def analyzer() -> "Analyzer":
        from filmgrammar.analysis.analyze import Analyzer

        return Analyzer(model)

    def label(film: Film, table: pd.DataFrame) -> pd.DataFrame:
        return analyzer().label(film, table).assign(**dict.fromkeys(dropped))

    def analyse(film: Film) -> pd.DataFrame:
        outcome = analysis([film], model=model, mended=False)
        outcome.check()
        return joined(outcome.results.values()).assign(**dict.fromkeys(dropped))

    return Guesser(label, key_of(Analyze(model).recipe(), dropped), analyse)
