import json
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from filmgrammar.cli.main import app
from filmgrammar.errors import InputError
from filmgrammar.labels.films import read_film_list
from filmgrammar.labels.reader import read_labels
from filmgrammar.shots.edits import edits_file, read_edits
from filmgrammar.study.params import Params
from filmgrammar.video.discover import find_films
from filmgrammar.video.encode import write_video
from filmgrammar.video.probe import probe

SHOTS = {"tt1": ("train", "ECS", "Static"), "tt2": ("val", "FS", "Multi_movement")}
SHOTS["tt3"] = ("test", "LS", "Motion")
IMPORTED = [
    ["movieshots/tt1/shot_0014", "ECS", "static", "train", "tt1"],
    ["movieshots/tt2/shot_0014", "FS", "", "val", "tt2"],
    ["movieshots/tt3/shot_0014", "LS", "motion", "test", "tt3"],
]


@pytest.fixture(autouse=True)
def in_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("params.yaml").write_text("data:\n  films: films  # mine\n")


def clips(*names, frames=5):
    for shade, name in enumerate(names):
        write_video(Path(name), [np.full((16, 16, 3), 20 * shade, np.uint8)] * frames, Fraction(25))


def run(*arguments):
    result = CliRunner().invoke(app, ["import", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def as_the_pipeline_reads_it(columns=("film", "scale", "movement", "split", "source")):
    films = {film.name: probe(film.path) for film in find_films([Path("films")])}
    labels = read_labels(Path("labels"), Params.load().labels, films)
    both = labels.merge(read_film_list(Path("splits.csv"), list(films)))
    return both[list(columns)].fillna("").to_numpy().tolist()


@pytest.fixture
def movieshots():
    clips(*(f"trailer/{film}/shot_0014.mp4" for film in SHOTS))
    document = {
        split: {film: {"0014": {"scale": {"label": scale}, "movement": {"label": movement}}}}
        for film, (split, scale, movement) in SHOTS.items()
    }
    document["test"]["tt9"] = {"0001": {"scale": {"label": "MS", "value": 2}}}
    Path("v1.json").write_text(json.dumps(document))
    return document


def test_movieshots_keeps_its_classes_and_split(movieshots):
    assert "1 listed clips are not in trailer" in run("v1.json", "--films", "trailer")
    assert as_the_pipeline_reads_it() == IMPORTED
    assert Params.load().labels.movement == ("static", "motion", "push", "pull")
    assert "# mine" in Path("params.yaml").read_text()
    assert read_edits(edits_file(Path("edits"), IMPORTED[0][0])).only
    run("v1.json", "--films", "trailer")  # again, which changes nothing
    assert as_the_pipeline_reads_it() == IMPORTED


@pytest.mark.parametrize(
    "text",
    [
        ",Filename,Scale_label,Scale_value,Movement_label,Movement_value,Split\n"
        + "".join(f"0,/d/{f}/shot_0014.mp4,{s},0.0,{m},4,{p}\n" for f, (p, s, m) in SHOTS.items()),
        "dataset;movie;shot;scale_val;move_val\ntrain;tt1;14;0;4\nval;tt2;0014;3,0;3\ntest;tt3;14;4;0",
    ],
)
def test_movieshots_csvs(movieshots, text):
    Path("list.csv").write_text(text)
    run("list.csv", "--films", "trailer", "--copy")
    assert as_the_pipeline_reads_it() == IMPORTED


def test_movieshots_v3_mapped_to_the_papers_classes_with_clips_in_place(movieshots):
    Path("v3.json").write_text(json.dumps({"full": {"trailer": movieshots["test"]}}))
    shutil.move("trailer", "films")
    run("v3.json", "--scale-map", "LS=ELS", "--movement-map", "motion=")
    assert as_the_pipeline_reads_it() == [["tt3/shot_0014", "ELS", "", "", "tt3"]]


def test_a_split_that_divides_a_film_is_not_used(movieshots):
    clips("trailer/tt1/shot_0002.mp4")
    movieshots["test"]["tt1"] = {"0002": {"scale": {"label": "MS"}}}
    Path("v1.json").write_text(json.dumps(movieshots))
    assert "split is not used: it divides 1 of 3 films" in run("v1.json", "--films", "trailer")
    assert as_the_pipeline_reads_it(["split"]) == [[""]] * 4


def test_nothing_is_overwritten_and_a_refusal_writes_nothing(movieshots):
    Path("splits.csv").write_text("genre;film\nnoir;movieshots")
    run("v1.json", "--films", "trailer")
    assert as_the_pipeline_reads_it(["genre", "split"])[0] == ["noir", "train"]
    labels = Path("labels/movieshots.csv")
    labels.write_text(mended := labels.read_text().replace("ECS", "CS"))
    with pytest.raises(InputError, match="never overwrites"):
        run("v1.json", "--films", "trailer")
    with pytest.raises(InputError, match="labels movieshots/tt1/shot_0014 already"):
        run("v1.json", "--name", "again")
    assert [path.read_text() for path in Path("labels").iterdir()] == [mended]


def test_movieshots_never_changes_the_classes_of_existing_labels(movieshots):
    Path("labels").mkdir()
    Path("labels/a.csv").write_text("start,end,scale\n0,1,LS\n")
    with pytest.raises(InputError, match="other classes"):
        run("v1.json", "--films", "trailer")
    assert not Path("films").exists()


def test_fullshots_needs_a_mapping_and_gets_validation_films():
    types = {"alien_1": "train", "brazil_1": "train", "casino_1": "test", "casino_2": "test"}
    clips(*(f"clips/{name}.mp4" for name in types))
    values = {"shot scale": {"value": 2}, "camera motion": {"value": 0}}
    Path("label.json").write_text(json.dumps({k: {"type": v, **values} for k, v in types.items()}))
    with pytest.raises(InputError, match=r"(?s)--scale-map 2=.*--movement-map 0="):
        run("label.json", "--films", "clips")
    run("label.json", "--films", "clips", "--scale-map", "2=mcu", "--movement-map", "0=static")
    rows = as_the_pipeline_reads_it()
    assert sorted(row[3] for row in rows[:2]) == ["train", "val"]
    assert rows[3] == ["fullshots/casino_2", "MCU", "static", "test", "casino"]


def test_folders_named_by_class():
    clips("set/scale/Close-up/alien-Scene-001.mp4", "set/LS/pan/brazil/7.mp4", "set/MLS/pan_01.mp4")
    shutil.copytree("set/scale/Close-up", "set/movement/zoom in")
    with pytest.raises(InputError, match="no class is named by the folders MLS"):
        run("set")
    assert "1 clips show no source film" in run("set", "--scale-map", "MLS=MS")
    assert [row[1:] for row in as_the_pipeline_reads_it()] == [
        ["LS", "pan", "", "brazil"],
        ["MS", "", "", ""],
        ["CU", "push", "", "alien"],
    ]


def test_cinescale():
    clips("mine/film.mp4", frames=165)
    rows = "".join(f"{at},00:00:0{at},{code}\n" for at, code in enumerate("2205997"))
    Path("1958_x_-_y.csv").write_text(f",time,shotscale\n{rows}")
    assert "1 s of MLS, 1 s of foreground" in run("1958_x_-_y.csv", "--films", "mine/film.mp4")
    assert as_the_pipeline_reads_it(["start_s", "end_s", "scale"]) == [
        [0, 2, "CU"],
        [6, 6.6, "ELS"],
    ]


def test_a_scene_list_becomes_the_films_only_boundaries():
    clips("films/a.mp4", "films/b.mp4", frames=50)
    Path("b-Scenes.csv").write_text("Scene Number,Start Frame,End Frame\n1,1,20\n2,21,50\n")
    run("b-Scenes.csv")
    assert Path("edits/b.csv").read_text() == "action,frame,transition\nonly,,\nadd,20,cut\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "{", "not valid JSON"),
        ("a.json", "[1]", "not a format"),
        ("a.json", '{"tt1": {"x": {"scale": 3}}}', "at tt1/x: not a MovieShots shot"),
        ("a.edl", "TITLE: x", "holds no films"),
    ],
)
def test_what_cannot_be_imported(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=cause):
        run(name)


@pytest.mark.parametrize("given", ["old/labels", "old/labels/a.csv old/labels/all.tsv", "old"])
def test_label_files_bring_their_films_and_no_others(given):
    clips("old/a.mp4", "old/b.mp4", "old/unlabelled.mp4", frames=50)
    Path("old/labels").mkdir()
    Path("old/labels/a.csv").write_text("In;Out;Framing\n0;1,5;close-up\n00:00:01:13;end;MLS\n")
    Path("old/labels/all.tsv").write_text("film\tstart\tend\tmovement\nB.mp4\t0\t2\tzoom in\n")
    if given == "old":  # labels beside their films
        for path in list(Path("old/labels").iterdir()):
            path.rename(Path("old", path.name))
    command = (*given.split(), "--scale-map", "MLS=MS", *(("--films", "old") * (given != "old")))
    run(*command)
    run(*command)
    assert sorted(path.name for path in Path("films").iterdir()) == ["a.mp4", "b.mp4"]
    assert as_the_pipeline_reads_it(("film", "start_s", "end_s", "scale", "movement")) == [
        ["a", 0, 1.5, "CU", ""],
        ["a", 1.52, 2, "MS", ""],
        ["b", 0, 2, "", "push"],
    ]


@pytest.mark.parametrize(
    ("rows", "cause"), [("0,1,CU\n1,2,MLS\n", "a.csv, line 3"), ("0,1,\n", "labels no shot")]
)
def test_a_faulty_label_file_imports_nothing(rows, cause):
    clips("old/a.mp4", frames=50)
    Path("old/a.csv").write_text(f"start,end,scale\n{rows}")
    with pytest.raises(InputError, match=cause):
        run("old")
    assert not Path("films").exists()
    assert not Path("labels").exists()
