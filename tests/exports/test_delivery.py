"""A refusal comes before the analysis where it can, and never costs it."""

import pandas as pd
import pytest

from filmgrammar.errors import InputError
from filmgrammar.exports.write import check_outputs, deliver
from filmgrammar.shots.saved import read_table
from filmgrammar.video.discover import Film
from made_films import encode, shots
from made_tables import command, cut, guessed, together


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder, pictures = tmp_path_factory.mktemp("films"), shots(30)
    uneven = [40 * n + 300 * (n > 9) for n in range(30)]
    ways = {"pal": {}, "pal2": {}, "cinema": {"rate": 24}, "phone": {"stamps_ms": uneven}}
    return {n: Film(n, encode(folder / f"{n}.mp4", pictures, **way)) for n, way in ways.items()}


@pytest.mark.parametrize(
    ("names", "output", "cause"),
    [
        (["pal", "pal2"], "t.srt", "holds one film"),
        (["pal", "pal2"], "t.eaf", "holds one film"),
        (["pal", "cinema"], "t.edl", "one frame rate"),
        (["phone"], "t.ale", "variable frame rate"),
        (["pal"], "t.docx", "unknown format"),
    ],
)
def test_refusals_come_before_the_analysis(tmp_path, monkeypatch, films, names, output, cause):
    monkeypatch.setattr("filmgrammar.shots.batch.detected", pytest.fail)
    with pytest.raises(InputError, match=cause):
        command("shots", *(films[name].path for name in names), "-o", tmp_path / output)


def test_what_a_format_can_hold_is_let_through(tmp_path, films):
    check_outputs([tmp_path / "t.edl"], [], films=[films["pal"], films["pal2"]])
    check_outputs([tmp_path / "t.xml", tmp_path / "t.otio"], [], films=list(films.values()))


def test_a_late_refusal_costs_neither_the_analysis_nor_the_other_outputs(tmp_path):
    table = guessed(together(cut("a"), cut("b", rate=24)))
    (tmp_path / "t-shots.csv").write_text("mine")
    with pytest.raises(InputError, match=r"(?s)one frame rate.*saved in .*t-shots-2\.csv"):
        deliver(table, [tmp_path / "t.edl", tmp_path / "t.xml"])
    assert sorted(p.name for p in tmp_path.iterdir()) == ["t-shots-2.csv", "t-shots.csv", "t.xml"]
    pd.testing.assert_frame_equal(read_table(tmp_path / "t-shots-2.csv"), table)
    with pytest.raises(InputError) as refusal:
        deliver(table, [tmp_path / "t.edl", tmp_path / "t.json"])
    assert "saved in" not in str(refusal.value) and (tmp_path / "t.json").exists()
