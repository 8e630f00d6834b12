import numpy as np
import pandas as pd
import pytest

from filmgrammar.classes import SCALES
from filmgrammar.dataset.copies import refuse_seen
from filmgrammar.errors import InputError
from filmgrammar.evaluation.figures import calibration_error, figures, film_interval, set_id


def test_figures_worked_by_hand():
    answers = pd.DataFrame(
        {
            "group": ["a"] * 6 + ["b"] * 6,
            "label": ["CU"] * 6 + ["LS"] * 5 + ["ECU"],
            "guess": ["CU"] * 4 + ["MCU", "LS"] + ["LS"] * 4 + [None, "CU"],
            "confidence": [0.9] * 4 + [0.5, 0.5] + [0.9] * 4 + [None, 0.5],
        }
    )
    found = figures(answers, "scale", SCALES)
    assert found["accuracy"] == pytest.approx(8 / 12, abs=1e-4)
    assert found["within_one"] == pytest.approx(10 / 12, abs=1e-4)
    assert found["macro_f1"] == pytest.approx((8 / 11 + 8 / 10) / 2, abs=1e-4)  # ECU is too rare
    assert found["recall"] == {"ECU": 0, "CU": 0.6667, "LS": 0.8}
    assert (found["majority_accuracy"], found["confident_half_accuracy"]) == (0.5, 1)


def test_the_interval_resamples_films_and_not_shots():
    right = pd.Series([True] * 500 + [False] * 500)
    assert film_interval(right, right.map(str), 500).tolist() == [0, 1]


def test_errors_in_different_bins_do_not_cancel():
    confidence, right = pd.Series([1.0, 1.0, 0.5, 0.5]), pd.Series([True, False, True, True])
    assert calibration_error(confidence, right) == 0.5


def test_the_set_id_follows_the_shots_and_labels_but_not_their_order():
    shots = pd.DataFrame({"digest": "x", "start_frame": [0, 9], "end_frame": [9, 20]})
    shots = shots.assign(scale="CU", movement="pan")
    assert set_id(shots) == set_id(shots[::-1])
    others = (shots, shots[:1], shots.assign(scale="LS"), shots.assign(digest="y"))
    assert len({set_id(other) for other in others}) == 4


def test_an_excerpt_of_a_film_that_was_learnt_from_is_no_test_film():
    learnt, other = np.random.default_rng(0).integers(-30, 30, (2, 10, 37)).tolist()
    refuse_seen({"new": other}, {"old": learnt})
    with pytest.raises(InputError, match=r"reel \(known as old\)"):
        refuse_seen({"new": other, "reel": learnt[2:5]}, {"old": learnt})
