import pandas as pd
import pytest

from filmgrammar.labels.match import match_labels
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams


@pytest.fixture
def settled(tmp_path):
    def run(decided="", **rounds):
        for name, rows in {"": decided, **{f"rounds/{k}": v for k, v in rounds.items()}}.items():
            (tmp_path / name).mkdir(parents=True, exist_ok=True)
            (tmp_path / name / "a.csv").write_text(f"start,end,scale,movement,left_out\n{rows}")
        return read_labels(tmp_path, LabelsParams(), None)

    return run


@pytest.mark.parametrize(
    ("decided", "anna", "ben", "stands"),
    [
        (",,", "CU,pan,", "CU,pan,", "CU,pan,"),
        (",,", "CU,pan,", "MS,pan,", ",pan,"),
        (",,", "CU,pan,", "MS,tilt,", ",,rounds differ"),
        (",,", "CU,pan,", ",,", ",,one round only"),
        (",,", "CU,pan,", ",,titles", ",,rounds differ"),
        (",,", ",,black", ",,titles", ",,black"),
        (",,", ",,black", ",,", ",,one round only"),
        ("LS,,", "CU,pan,", "MS,pan,", "LS,pan,"),
        ("LS,,", "CU,pan,", ",,titles", "LS,,"),
        (",,other", "CU,pan,", "CU,pan,", ",,other"),
    ],
)
def test_only_what_is_settled_is_read(settled, decided, anna, ben, stands):
    labels = settled(f"0,2,{decided}", anna=f"0,2,{anna}", ben=f"0,2,{ben}")
    assert [",".join(row) for row in labels.iloc[:, 3:6].fillna("").to_numpy()] == [stands]


def test_one_dissenting_round_of_three_unsettles(settled, capsys):
    assert settled(a="0,2,CU", b="0,2,CU", c="0,2,MS")["scale"].isna().all()
    assert "1 shot(s) are not settled (rounds differ)" in capsys.readouterr().err


def test_rounds_that_had_different_boundaries(settled, capsys):
    labels = settled(anna="0,2,CU\n2,4,MS", ben="0,2.1,CU\n2.1,4,MS").dropna(subset="scale")
    assert not capsys.readouterr().err
    assert labels[["start_s", "end_s", "scale"]].to_numpy().tolist() == [
        [0, 2, "CU"],
        [2.1, 4, "MS"],
    ]


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("0,5,CU", "CU"),
        ("0,4.9,CU", "unlabelled"),
        ("0,3,CU\n3,6,CU", "CU"),
        ("0,8.1,CU\n8.1,20,MS", "CU"),
        ("0,8,CU\n8,20,MS", "under two labels"),
        ("0,6,,,titles", "titles"),
    ],
)
def test_the_label_that_a_shot_takes(settled, rows, outcome):
    shots = pd.DataFrame({"film": ["a", "b"], "start_s": 0.0, "end_s": 10.0})
    matched = match_labels(shots, settled(rows))
    assert matched["scale"].fillna(matched["reason"]).tolist() == [outcome, "unlabelled"]
