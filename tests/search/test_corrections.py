"""A person's labels reach every export and every search."""

import json
from pathlib import Path

import pytest

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.shots.saved import read_table
from made_tables import command, cut, guessed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(guessed(cut()), Path("t.csv"))  # shots end at 0.8, 2 and 5 s


def retype(old, new):
    assert old in Path("t.csv").read_text()
    Path("t.csv").write_text(Path("t.csv").read_text().replace(old, new))


def label(text, folder="labels"):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "film.csv").write_text(f"start,end,scale,movement,left_out\n{text}\n")


def captions(*words, table="t.csv"):
    command("export", table, *words, "-o", "t.srt")
    return [line.partition(": ")[2] for line in Path("t.srt").read_text().splitlines()[2::4]]


def test_cells_corrected_in_a_spreadsheet():
    retype("CU,0.9,push,0.8", "medium close-up,0.9, Pull ,0.8")
    retype("LS,0.6,pan", "ls,0.6,STATIC")
    retype("MS,0.4,static", ",0.4,tilt")
    assert captions() == ["MCU, pull out", "LS 60%, static", "tilt"]
    command("find", "t.csv", "--min-confidence", "1", "-o", "sure.parquet")
    sure = read_table(Path("sure.parquet"))
    assert sure.shot.tolist() == [1, 3] and sure.scale_guess.tolist() == ["CU", "MS"]
    assert sure.speed.isna().tolist() == [False, True]


def test_a_mistyped_class_is_named():
    retype("LS,0.6", "LSS,0.6")
    with pytest.raises(InputError, match=r't\.csv, shot 2 of film: unknown scale "LSS"\. Use one'):
        captions()


def test_what_review_saved_is_taken_in_unasked():
    label("0,0.8,CU,,\n0.8,2,ELS,tilt,\n2,5,,,titles")
    assert captions() == ["CU, push in 80%", "ELS, tilt", "titles"]
    assert "3 shot(s) take a person's labels" in command("export", "t.csv").said
    assert len(command("find", "t.csv", "--scale", "ELS").out.splitlines()) == 2
    assert captions("--no-labels")[1] == "LS 60%, pan left 80%"


def test_labels_find_a_film_that_was_analysed_apart_from_its_folder():
    write_table(guessed(cut(path=Path("/films/day1/film.mp4"))), Path("t.csv"))
    Path("labels").mkdir()
    label("0,0.8,ECU,,", "labels/day1")
    label("0,0.8,ELS,,", "labels/day2")
    assert captions()[0] == "ECU, push in 80%"


def test_two_films_of_one_name_take_no_labels():
    write_table(guessed(cut(path=Path("/other/film.mp4"))), Path("u.csv"))
    label("0,0.8,ECU,,")
    ran = command("find", "t.csv", "u.csv", "--scale", "ECU")
    assert not ran.out and "several films are named film" in ran.said


def test_a_studys_own_folder_and_classes():
    Path("params.yaml").write_text(
        "data:\n  films: f\n  labels: mine\nlabels:\n  scale: [FS, XS]\n"
    )
    label("0.8,2,xs,,", "mine")
    retype("CU,0.9", "full shot,0.9")
    assert captions()[:2] == ["FS, push in 80%", "XS, pan left 80%"]


def test_labels_beyond_the_found_shots_are_no_mistake():
    command("find", "t.csv", "--scale", "CU", "-o", "found.csv")
    label("0,0.8,ECU,,\n2,5,LS,,", "elsewhere")
    assert captions("--labels", "elsewhere", table="found.csv") == ["ECU, push in 80%"]


def test_disagreements_are_told():
    retype("CU,0.9", "MCU,0.9")
    label("0,0.8,ECU,,\n2,3.5,LS,,\n3.5,5,CU,,")
    said = command("export", "t.csv").said
    assert "1 scale cell(s) corrected in the table differ" in said and "two labels" in said
    assert captions()[::2] == ["MCU, push in 80%", "MS 40%, static 80%"]


def test_a_result_is_replaced_only_while_its_corrections_lie_elsewhere_too():
    label("0.8,2,ELS,,")
    command("find", "t.csv", "--scale", "ELS", "-o", "found.csv")
    command("find", "t.csv", "-o", "found.csv")
    Path("found.csv").write_text(Path("found.csv").read_text().replace("MS,0.4", "CU,0.4"))
    for output, why in (("found.csv", "person's labels"), ("labels/film.csv", "also an input")):
        with pytest.raises(InputError, match=why):
            command("find", "t.csv", "-o", output)


def test_notes_in_a_table_are_kept():
    write_table(guessed(cut()).assign(remark=["=good", None, None]), Path("noted.csv"))
    with pytest.raises(InputError, match="labels or notes"):
        command("export", "t.csv", "-o", "noted.csv")
    command("export", "noted.csv", "-o", "noted.json")
    assert read_table(Path("noted.json")).remark[0] == "=good"


def test_another_start_timecode():
    command("export", "t.csv", "--start-timecode", "10:00:00:00", "-o", "t.edl")
    assert "10:00:00:00 10:00:00:20 10:00:00:00 10:00:00:20" in Path("t.edl").read_text()
    with pytest.raises(InputError, match="no drop-frame timecode at 25"):
        command("export", "t.csv", "--start-timecode", "10:00:00;00", "-o", "t.edl")


def test_score_says_that_corrections_are_among_its_figures():
    retype("LS,0.6", "extreme wide,0.6")
    label("0,0.8,MS,,\n0.8,2,ELS,,")
    ran = command("score", "t.csv", "labels")
    assert json.loads(ran.out)["scale"]["accuracy"] == 0.5
    assert "include 1 corrected" in ran.said


def test_other_words_are_read_in_any_case_or_refused():
    retype(",left,", ", Right,")
    assert captions()[1] == "LS 60%, pan right 80%"
    retype("fade,picture", "fade,credits")
    with pytest.raises(InputError, match='shot 3 of film: unknown kind "credits"'):
        captions()


def test_the_report_shows_corrections_and_may_be_empty():
    label("0.8,2,,boom,")
    for movement, shots in (("boom", 1), ("tilt", 0)):
        said = command("find", "t.csv", "--movement", movement, "-o", "r.html").said
        assert f"r.html: {shots} shot(s)" in said and "</html>" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("home", "words"),
    [("labels", ()), ("done", ("--labels", "done")), ("labels/rounds/anna", ())],
)
def test_a_table_that_serves_as_a_label_file_is_not_replaced(home, words):
    corrected = guessed(cut()).assign(scale="ECU")
    for place in {home, home.replace("anna", "ben")}:
        write_table(corrected, Path(place, "film.csv"))
    with pytest.raises(InputError, match="is also an input"):
        command("find", "t.csv", *words, "--movement", "pan", "-o", f"{home}/film.csv")
    assert len(read_table(Path(home, "film.csv"))) == 3


def test_a_kind_typed_into_the_table_is_a_correction():
    retype("picture,LS", "titles,LS")
    assert captions()[1] == "titles"
    assert command("find", "t.csv", "--scale", "LS").out == ""
    with pytest.raises(InputError, match="a person's labels"):
        write_table(guessed(cut()), Path("t.csv"))
    for _ in range(2):  # an export holds nothing that its input doesn't
        command("export", "t.csv", "-o", "copy.csv")


def test_a_table_is_older_than_the_edits_under_its_films_longer_name():
    Path("edits/films").mkdir(parents=True)
    Path("edits/films/film.csv").write_text("action,frame\nadd,6\n")
    assert "mended boundaries of film that the table lacks" in command("export", "t.csv").said
