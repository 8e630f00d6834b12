import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.shots.saved import read_table
from made_tables import command, cut, guessed, together

# Shots 1 to 3 of each film: CU push in 0.9, LS pan left 0.6, MS static 0.4.
TABLE = together(
    guessed(cut("day 1/A [2]", (0, 50, 75, 200))), guessed(cut("b, c", (0, 49, 100, 110)))
).sort_values("film", kind="stable", ignore_index=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(TABLE, Path("t.csv"))


def found(*words, tables=("t.csv",)):
    command("find", *tables, *words, "-o", "found.json")
    return " ".join(
        f"{row.film[0]}{row.shot}" for row in read_table(Path("found.json")).itertuples()
    )


@pytest.mark.parametrize(
    ("words", "shots"),
    [
        ("--scale cu --movement PUSH --min-length 2", "d1"),
        ("--scale close-up,ms", "b1 b3 d1 d3"),
        ("--scale LS --scale MS --max-length 1", "b3 d2"),
        ("--direction Left", "b2 d2"),
        ("--transition fade --kind picture", "b3 d3"),
        ("--min-confidence 0.6", "b1 b2 d1 d2"),
        ("--movement static --min-confidence 0.6", "b3 d3"),
        ("--max-confidence 0.5", "b3 d3"),
        ("--scale ECU", ""),
    ],
)
def test_searches(words, shots):
    assert found(*words.split()) == shots


@pytest.mark.parametrize("name", ["day 1/A [2]", "a [2].MP4", "DAY 1", "day*"])
def test_a_film_by_name_folder_or_pattern(name):
    assert found("--film", name) == "d1 d2 d3"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--scale MLS", 'unknown scale "MLS". Use one of ECU, CU, MCU, MS, LS, ELS'),
        ("--movement mixed", "Use one of static, push, pull, shake, pan, tilt, follow, boom"),
        ("--movement pan-left", "--movement pan and a --direction"),
        ("--direction north", "Use one of left, right, up, down, in, out"),
        ("--film b", r'no film is named "b". Give a name \(b, c\)'),
        ("--min-confidence 80", "from 0 to 1"),
        ("--min-length nan", "number of seconds"),
        ("--min-length 3 --max-length 2", "no shot can fit"),
        ("-o t.csv", "also an input"),
        ("--sheet s.gif", "End its name in .jpg or .png"),
    ],
)
def test_mistakes(words, cause):
    with pytest.raises(InputError, match=cause):
        found(*words.split())
    assert not Path("found.json").exists()


def test_the_result_is_a_shot_table_or_is_printed():
    found("--scale", "LS")
    wanted = TABLE[TABLE.scale == "LS"].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_table(Path("found.json")), wanted)
    ran = command("find", "t.csv", "--film", "b, c", "--scale", "LS")
    assert ran.out.splitlines()[1].split() == (
        "b, c 2 49 1.96 4.00 dissolve picture LS 0.60 pan 0.80 left 0.25".split()  # noqa: SIM905
    )
    assert "1 of 6 shot(s)" in ran.said
    assert command("find", "t.csv", "--scale", "ECU").out == ""


def test_a_folder_gives_each_shot_once_and_passes_over_other_files():
    write_table(TABLE.assign(scale=TABLE.scale.mask(TABLE.shot == 3, "CU")), Path("all/x/2.csv"))
    write_table(TABLE.assign(movement="tilt"), Path("all/1.parquet"))
    write_table(guessed(cut("e")), Path("all/3.json"))
    write_table(cut("e"), Path("all/0.csv"))
    Path("all/labels.csv").write_text("start_frame,end_frame,scale\n0,1,CU\n")
    Path("all/metrics.json").write_text("{}")
    assert found("--scale", "CU", tables=["all"]) == "b1 b3 d1 d3 e1"
    assert found("--scale", "CU", "--movement", "tilt", tables=["all"]) == "b1 b3 d1 d3"
    write_table(TABLE.assign(movement="boom"), Path("all/4.csv"))
    with pytest.raises(InputError, match="each in its own way"):
        command("find", "all")


def test_a_damaged_table_in_a_folder_is_not_passed_over():
    Path("u.csv").write_text(Path("t.csv").read_text().replace(",1.96,", ",x,"))
    with pytest.raises(InputError, match=r"u\.csv, line 2"):
        command("find", ".")


def test_a_models_own_classes_can_be_searched():
    write_table(TABLE.assign(scale="FS", scale_guess="FS")[:1], Path("t.csv"))
    assert found("--scale", "fs") == "b1"


def test_commands_on_tables_import_nothing_heavy():
    Path("labels").mkdir()
    Path("labels/b, c.csv").write_text("start,end,scale\n0,1.96,CU\n")
    outputs = [
        word for s in ("otio", "xml", "edl", "ale", "eaf", "srt") for word in ("-o", f"o.{s}")
    ]
    runs = [["find", "t.csv"], ["export", "t.csv", "--film", "b, c", *outputs]]
    script = (
        "import json, sys; from filmgrammar.cli.main import app\n"
        f"for words in {[*runs, ['score', 't.csv', 'labels']]}: app(words, standalone_mode=False)\n"
        "print(json.dumps(list(sys.modules)))"
    )
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    out = subprocess.check_output([sys.executable, "-c", script], env=os.environ | path)
    heavy = {"torch", "sklearn", "scipy", "cv2", "scenedetect", "onnxruntime", "matplotlib", "dvc"}
    assert not heavy & set(json.loads(out.splitlines()[-1]))


def test_a_rate_is_found_as_people_write_it():
    rates = {"a": "24", "b": "24000/1001", "c": "30000/1001"}
    write_table(together(*(cut(n, (0, 9), rate) for n, rate in rates.items())), Path("rates.csv"))
    for typed, shots in {"24": "a1", "23.976": "b1", "23.98": "b1", "29.97": "c1"}.items():
        assert found("--rate", typed, tables=["rates.csv"]) == shots
    command("export", "rates.csv", "--rate", "23.98", "-o", "one.edl")
    assert "b.mp4" in Path("one.edl").read_text()
    with pytest.raises(InputError, match=r"has 23\.976, 24, 29\.97\."):
        found("--rate", "25", tables=["rates.csv"])


@pytest.mark.parametrize(
    ("edit", "stale"),
    [("remove,50", True), ("add,60", True), ("add,50", False), ("remove,60", False)],
)
def test_a_table_from_before_a_boundary_was_mended_is_pointed_out(edit, stale):
    Path("edits/day 1").mkdir(parents=True)
    Path("edits/day 1/A [2].csv").write_text(f"action,frame\n{edit}\n")
    assert ("mended boundaries of day 1/A [2]" in command("export", "t.csv").said) == stale
