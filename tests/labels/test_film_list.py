import pytest

from filmgrammar.errors import InputError
from filmgrammar.labels.films import read_film_list

NAMES = ["a", "set/x/1", "set/x/2", "set/y/1"]


def test_nearer_rows_override_folders(tmp_path):
    path = tmp_path / "splits.csv"
    path.write_text(
        "My films\nGenre;Film;Split;source\nnoir;set;Training\n;set/x/;;x\n;set/x/2.mp4;test"
    )
    assert read_film_list(path, NAMES).fillna("").to_numpy().tolist() == [
        ["a", "", "", ""],
        ["set/x/1", "train", "x", "noir"],
        ["set/x/2", "test", "x", "noir"],
        ["set/y/1", "train", "", "noir"],
    ]


def test_no_file_gives_nothing(tmp_path):
    assert read_film_list(tmp_path / "splits.csv", NAMES).count().tolist() == [4, 0, 0, 0]


def test_faults(tmp_path):
    path = tmp_path / "splits.csv"
    path.write_text("film,split\na,train\na,test\nb,val\nset,tarin\n1,val")
    faults = "3: a has another split on line 2.*4: no film.*5: unknown split.*6: .1. could be"
    with pytest.raises(InputError, match=f"(?s){faults}"):
        read_film_list(path, NAMES)
