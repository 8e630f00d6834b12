from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.dataset.manifest import build_manifest
from filmgrammar.dataset.splits import SPLITS, deal
from filmgrammar.errors import InputError
from filmgrammar.labels.match import match_labels
from filmgrammar.params.manifest import ManifestParams

LABEL_COLUMNS = ["film", "start_s", "end_s", "scale", "movement", "left_out"]


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [
        ([(0, 30, "CU")], "CU"),
        ([(15, 30, "CU")], "CU"),
        ([(15.1, 30, "CU")], "unlabelled"),
        ([(0, 11.9, "LS"), (11.9, 30, "CU")], "CU"),
        ([(0, 12, "LS"), (12, 30, "CU")], "under two labels"),
        ([(second, second + 1, "MS") for second in range(30)], "MS"),
        ([(0, 10, "LS"), (20, 30, "LS")], "unlabelled"),
        ([], "unlabelled"),
    ],
)
def test_the_label_that_a_shot_from_10_to_20_s_takes(ranges, expected):
    shots = pd.DataFrame({"film": ["a"], "start_s": [10.0], "end_s": [20.0]})
    labels = pd.DataFrame([("a", *r, None, None) for r in ranges], columns=LABEL_COLUMNS)
    found = match_labels(shots, labels).iloc[0]
    assert found.dropna().tolist() == [expected]


def dealt(count, seed):
    return deal({f"film {n}": None for n in range(count)}, (9, 2, 8), seed)


def test_nineteen_films_are_split_as_the_papers_are():
    assert Counter(dealt(19, 0).values()) == {"train": 9, "val": 2, "test": 8}
    assert dealt(19, 0) != dealt(19, 1)


@given(st.integers(3, 120), st.integers(0, 99))
def test_no_split_is_empty_and_a_new_film_moves_two_others_at_most(count, seed):
    before, after = dealt(count, seed), dealt(count + 1, seed)
    assert set(before.values()) == set(SPLITS)
    assert sum(before[film] != after[film] for film in before) <= 2


def test_given_splits_stand_and_the_rest_fill_the_empty_ones():
    found = deal({"a": "test", "b": "test", "c": None, "d": None}, (9, 2, 8), 0)
    assert (found["a"], found["b"], {found["c"], found["d"]}) == ("test", "test", {"train", "val"})


def test_two_films_are_too_few():
    with pytest.raises(InputError, match=r"data\.films: 2 different"):
        dealt(2, 0)


def manifest_of(contents, seed=0, folds=None, **listed):
    """Five shots a film: a black one, a short one, two labelled ones and one without a label."""
    edges = np.array([0, 24, 26, 50, 98, 150])
    shots = pd.DataFrame(
        [
            (film, n + 1, start, end, start / 24, end / 24, f"{film} bytes")
            for film in contents
            for n, (start, end) in enumerate(pairwise(edges))
        ],
        columns=["film", "shot", "start_frame", "end_frame", "start_s", "end_s", "digest"],
    )
    labels = pd.DataFrame(
        [(f, 0, 98 / 24, "CU", "pan", None) for f in contents], columns=LABEL_COLUMNS
    )

    def records(film):
        thumbnails = np.random.default_rng(contents[film]).uniform(0, 200, (5, 6, 6))
        thumbnails += np.random.default_rng(len(film)).normal(size=(5, 6, 6))  # another encoding
        return [{"black": n == 0, "thumbnail": picture} for n, picture in enumerate(thumbnails)]

    films = pd.DataFrame({"film": list(contents), "split": None, "source": None, "genre": None})
    films = films.assign(**listed).astype("str")
    return build_manifest(shots, labels, films, records, ManifestParams(seed=seed, folds=folds))


def test_folds_keep_copies_together_and_test_all_but_the_films_listed_under_train():
    contents = {"a": 1, "b": 2, "c": 3, "d": 4, "copy of a": 1}
    manifest = manifest_of(contents, folds=3, split=[None, "val", "test", "train", None])
    films = manifest.groupby("film")[["split", "fold"]].first()
    assert sorted(films.fold[["a", "b", "c"]]) == [1, 2, 3]
    assert films.fold["copy of a"] == films.fold["a"]
    assert films.index[films.split != "test"].tolist() == ["d"]
    assert pd.isna(films.fold["d"])


def test_shots_that_are_left_out_keep_their_row_with_the_reason():
    film = manifest_of({"a": 1, "b": 2, "c": 3}).query("film == 'a'").astype("str").fillna("")
    assert film.reason.tolist() == ["black", "too short", "", "", "unlabelled"]
    assert film.scale.tolist() == ["", "", "CU", "CU", ""]


@pytest.mark.parametrize("seed", range(5))
def test_a_reencoded_copy_and_clips_of_one_source_share_a_split(seed):
    contents = {"a": 1, "b": 2, "c": 3, "d": 4, "copy of a": 1}
    manifest = manifest_of(contents, seed, source=[None, "x", "x", None, None])
    split = manifest.groupby("film").split.first()
    assert (split["a"], split["b"]) == (split["copy of a"], split["c"])
    assert set(split) == set(SPLITS)


def test_a_splits_file_cannot_part_a_film_from_its_copy():
    with pytest.raises(InputError, match="a in train and again in test"):
        manifest_of({"a": 1, "b": 2, "c": 3, "again": 1}, split=["train", None, None, "test"])


@pytest.mark.parametrize("typed", ["amélie", "AMÉLIE", "Ame\u0301lie"])
def test_a_source_is_one_film_however_it_is_typed(typed):
    manifest = manifest_of({"a": 1, "b": 2, "c": 3, "d": 4}, source=["Amélie", typed, None, None])
    assert manifest.group[manifest.film.isin(["a", "b"])].nunique() == 1
