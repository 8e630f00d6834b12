import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from filmgrammar.experiments.claims import judged, judged_costs, verdict
from filmgrammar.experiments.difference import Difference, difference
from filmgrammar.experiments.write import write_confusion, write_table


def answers(*right_per_film, shots=50):
    right = np.concatenate([np.arange(shots) < count for count in right_per_film])
    films = np.arange(len(right)) // shots
    return pd.DataFrame({"group": films, "label": "CU", "guess": np.where(right, "CU", "MS")})


def test_with_equal_films_and_steady_seeds_the_interval_is_a_paired_t_tests():
    found = difference([answers(40, 30, 45, 35)] * 2, [answers(30, 28, 30, 34)] * 2)
    assert found == pytest.approx((14, *ttest_1samp([20, 4, 30, 2], 0).confidence_interval()))


def test_seeds_that_disagree_leave_a_gain_undecided():
    second = [answers(30, 30, 30)] * 2
    assert verdict(difference([answers(35, 35, 35)] * 2, second), "beats") == "holds"
    unsteady = [answers(31, 31, 31), answers(39, 39, 39)]
    assert verdict(difference(unsteady, second), "beats") == "undecided"


@pytest.mark.parametrize(("films", "seeds"), [(1, 3), (3, 1)])
def test_one_film_or_one_seed_decides_nothing(films, seeds):
    found = difference([answers(*[50] * films)] * seeds, [answers(*[0] * films)] * seeds)
    assert (found.points, verdict(found, "beats")) == (100, "undecided")


def test_equal_rows_are_seldom_told_apart():
    rng = np.random.default_rng(0)

    def row():
        films = rng.normal(25, 4, 4)
        return [answers(*(films + rng.normal(0, 2) + rng.normal(0, 2, 4))) for _ in range(2)]

    verdicts = [verdict(difference(row(), row()), "beats") for _ in range(200)]
    assert verdicts.count("undecided") >= 186


@pytest.mark.parametrize(
    ("relation", "low", "high", "expected"),
    [
        ("beats", -4, -1, "does not hold"),
        ("is within 3 of", -2, 2, "holds"),
        ("is within 3 of", -2, 4, "undecided"),
        ("is within 3 of", 4, 9, "does not hold"),
        ("is 20 or more above", 5, 15, "does not hold"),
        ("is at most 3 above", -30, 2, "holds"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side(relation, low, high, expected):
    assert verdict(Difference((low + high) / 2, low, high), relation) == expected


def test_ours_is_set_against_the_best_baseline_and_a_missing_row_is_not_run():
    right = {"dcr": 10, "tsn": 30, "sgnet": 20, "ours": 40}
    claims = judged({(row, "scale"): [answers(n, n, n)] * 2 for row, n in right.items()})
    assert claims.iloc[-1][["claim", "points", "verdict"]].tolist() == [
        "[ours] beats [TSN-ResNet50]",
        20,
        "holds",
    ]
    assert set(claims.verdict[:-1]) == {"not run"}


def test_costs_are_judged_in_percent():
    costs = {"model": ["LWSRNet", "SGNet"], "million_parameters": [30, 60], "gflops": [12, 10]}
    claims = judged_costs(pd.DataFrame(costs).assign(task="scale"))
    assert claims.points.tolist() == pytest.approx([-50, 20])
    assert claims.verdict.tolist() == ["holds", "does not hold"]


def test_a_table_is_written_three_ways(tmp_path):
    lines = [
        {"model": "[A_1] & B", "accuracy": 0.8125, "accuracy_sd": 0.02, "gflops": 94.57},
        {"model": "Kinetics"},
    ]
    write_table(tmp_path / "overall", pd.DataFrame(lines))
    markdown, csv, latex = (
        [" ".join(line.split()) for line in (tmp_path / name).read_text("utf-8").splitlines()]
        for name in ("overall.md", "overall.csv", "overall.tex")
    )
    assert markdown[2:] == ["| [A_1] & B | 81.2 ± 2.0 | 94.6 |", "| Kinetics | not run | - |"]
    assert csv[1:] == ["[A_1] & B,0.8125,0.02,94.57", "Kinetics,,,"]
    assert r"{[}A\_1] \& B & 81.2 $\pm$ 2.0 & 94.6 \\" in latex


@pytest.mark.parametrize(("most", "cell"), [(16.66, "8.44 (at most 16.7) |"), (np.nan, "8.44 |")])
def test_a_cost_that_varies_with_the_shot_is_shown_with_its_most(most, cell, tmp_path):
    table = pd.DataFrame([{"model": "ours", "gflops": 8.44, "gflops_most": most}])
    assert write_table(tmp_path / "depth", table).endswith(cell)


def test_a_confusion_matrix_has_labels_down_and_guesses_across(tmp_path):
    write_confusion(tmp_path / "ours", answers(2, shots=5), ["CU", "MS", "$^$"], "ours")
    assert (tmp_path / "ours.csv").read_text().splitlines()[1:3] == ["CU,2,3,0", "MS,0,0,0"]
    assert (tmp_path / "ours.png").read_bytes().startswith(b"\x89PNG")
