import csv
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from filmgrammar.errors import InputError
from filmgrammar.exports import tables
from filmgrammar.exports.write import check_outputs, write_table
from filmgrammar.shots.saved import read_table
from filmgrammar.shots.table import COLUMNS, make_table, typed
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import VideoInfo

SUFFIXES = [".csv", ".json", ".parquet"]
RATE = Fraction(24000, 1001)


def guessed(name="film"):
    info = VideoInfo(Path("film.mp4"), 64, 36, RATE, "23:59:30;00")
    times = np.arange(51) / float(RATE)
    table = make_table(Film(name, info.path), info, times, [(0, 20), (20, 50)], ["cut", "fade"])
    classes = {"scale": ["CU", None], "scale_guess": ["CU", None], "mixed": [True, None]}
    return typed(table.assign(**classes, scale_confidence=[1 / 3, None]))


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=12)
@given(name=st.text("=+-@'\"\t\r\n,; é映<&0a", min_size=1, max_size=5))
@example(name="007")
@example(name="NA")
@example(name=" a;\r")
@example(name="'=1")
def test_table_comes_back_unchanged(tmp_path_factory, suffix, name):
    path = tmp_path_factory.mktemp("out") / f"t{suffix}"
    write_table(guessed(name), path)
    assert list(read_table(path)) == COLUMNS
    pd.testing.assert_frame_equal(read_table(path), guessed(name), check_exact=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_table_without_rows(tmp_path, suffix):
    write_table(guessed()[:0], tmp_path / f"t{suffix}")
    assert read_table(tmp_path / f"t{suffix}").shape == (0, len(COLUMNS))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-a", "@a", "\t=1"])
def test_spreadsheet_sees_text(tmp_path, name):
    write_table(guessed(name), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as file:
        assert next(csv.DictReader(file))["film"] == f"'{name}"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_guesses_are_replaced_and_corrections_are_not(tmp_path, suffix):
    path = tmp_path / f"t{suffix}"
    write_table(guessed(), path)
    write_table(guessed().assign(scale="LS"), path)
    with pytest.raises(InputError, match="person's labels"):
        write_table(guessed(), path)
    assert read_table(path)["scale"].tolist() == ["LS", "LS"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_label_file_is_never_replaced(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("Film;Start;End;Scale\nCafé;0;1;CU\n", encoding=encoding)
    with pytest.raises(InputError, match="person's labels"):
        check_outputs([tmp_path / "a.csv"], [])


def test_outputs_that_are_refused(tmp_path):
    (tmp_path / "input.csv").write_text("start,end\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "input.csv")
    (tmp_path / "folder.csv").mkdir()
    causes = {
        "a.xyz": "unknown format",
        "link.csv": "also an input",
        "folder.csv": "not a file",
        "input.csv/a.csv": "not a folder",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            check_outputs([tmp_path / name], [tmp_path / "input.csv"])


def test_interrupted_writing_keeps_the_old_file(tmp_path, monkeypatch):
    def interrupted(_, path):
        path.write_text("half")
        raise KeyboardInterrupt

    write_table(guessed("old"), tmp_path / "t.csv")
    monkeypatch.setattr(tables, "write_csv", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_table(guessed("new"), tmp_path / "t.csv")
    assert [read_table(path)["film"][0] for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"a,b\n1,2\n", b"[1, 2]", b"7"])
def test_other_files_are_not_tables(tmp_path, suffix, content):
    (tmp_path / f"t{suffix}").write_bytes(content)
    with pytest.raises(InputError, match=r"not a readable shot table|not UTF-8"):
        read_table(tmp_path / f"t{suffix}")


def test_newer_format_is_refused(tmp_path):
    write_table(guessed().assign(format_version=99), tmp_path / "t.json")
    with pytest.raises(InputError, match="newer"):
        read_table(tmp_path / "t.json")
