from collections import Counter

import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from filmgrammar.dataset.folds import deal_folds, rounds
from filmgrammar.errors import InputError
from filmgrammar.params.manifest import ManifestParams


def manifest_of(films, params):
    groups = [f"film-{number}" for number in range(films)]
    folds = deal_folds(groups, params.folds, params.seed)
    assert folds == deal_folds(groups[::-1], params.folds, params.seed)
    shots = pd.DataFrame({"group": groups * 2, "scale": "MS"})
    return shots.assign(fold=shots.group.map(folds).astype("Int64"))


@settings(max_examples=25)
@given(st.integers(3, 20), st.integers(2, 6), st.integers(0, 99))
def test_every_film_is_tested_once_and_never_beside_its_own_training(films, folds, seed):
    assume(folds <= films and (films, folds) != (3, 2))
    params = ManifestParams(folds=folds, seed=seed)
    planned = rounds(manifest_of(films, params), "scale", params)
    assert set(planned.pop(None).split) == {"train", "val"}
    tested = [set(shots.group[shots.split == "test"]) for shots in planned.values()]
    assert list(Counter(film for fold in tested for film in fold).values()) == [1] * films
    assert max(map(len, tested)) - min(map(len, tested)) <= 1
    for shots in planned.values():
        assert set(shots.split) == {"train", "val", "test"}
        assert len(set(zip(shots.group, shots.split, strict=True))) == films


def test_a_film_without_this_tasks_labels_neither_validates_nor_makes_a_fold():
    params = ManifestParams(folds=4)
    manifest = manifest_of(4, params)
    manifest.loc[manifest.fold == 2, "scale"] = None
    planned = rounds(manifest, "scale", params)
    assert list(planned) == [1, 3, 4, None]
    assert all(sum(shots.split == "val") == 2 for shots in planned.values())


@pytest.mark.parametrize(("folds", "words"), [(4, "Set it to 3 or less"), (2, "Raise it")])
def test_folds_that_three_films_cannot_fill(folds, words):
    params = ManifestParams(folds=folds)
    with pytest.raises(InputError, match=words):
        rounds(manifest_of(3, params), "scale", params)
