"""Cross-validation by film: each film is tested once, by a model that never saw it."""

from collections.abc import Collection

import pandas as pd

from filmgrammar.classes import Task
from filmgrammar.dataset.splits import check_enough, lot, quotas
from filmgrammar.errors import InputError
from filmgrammar.params.manifest import ManifestParams


def deal_folds(groups: Collection[str], folds: int, seed: int) -> dict[str, int]:
    """Folds count from 1, and differ in size by one film at most."""
    check_enough(len(groups), folds)
    order = sorted(groups, key=lambda group: lot(seed, "fold", group))
    return {group: place % folds + 1 for place, group in enumerate(order)}


def rounds(
    manifest: pd.DataFrame, task: Task, params: ManifestParams
) -> dict[int | None, pd.DataFrame]:
    """The task's labelled shots, split anew for each model to train.

    A number is the fold that the model is tested on. None is the model to use: without folds the
    only one, and with them one that has no test films.
    """
    shots = manifest[manifest[task].notna()]
    if params.folds is None:
        return {None: shots}
    folds: list[int | None] = [*sorted(map(int, shots.fold.dropna().unique())), None]
    return {fold: _round(shots, task, fold, params) for fold in folds}


def _round(
    shots: pd.DataFrame, task: Task, fold: int | None, params: ManifestParams
) -> pd.DataFrame:
    tested = shots.fold.isin([fold] if fold else [])
    rest = shots[~tested]
    free = sorted(set(rest.group[rest.fold.notna()]), key=lambda g: lot(params.seed, f"{fold}", g))
    if rest.group.nunique() < 2 or not free:
        raise InputError(
            f"manifest.folds: too few films with {task} labels are left beside a fold, for one to "
            f"train and one to validate. Raise it, label more films, or take {task} out of "
            "train.tasks."
        )
    val = free[: quotas(rest.group.nunique(), params.ratio[:2], (0, 0))[1]]
    split = pd.Series("train", shots.index).mask(shots.group.isin(val), "val").mask(tested, "test")
    return shots.assign(split=split)


def tested_rounds(
    manifest: pd.DataFrame, task: Task, params: ManifestParams
) -> dict[int | None, pd.DataFrame]:
    planned = rounds(manifest, task, params)
    return {fold: shots for fold, shots in planned.items() if fold or params.folds is None}
