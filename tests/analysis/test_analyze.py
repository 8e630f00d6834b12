"""The shipped models, through the command and the Python interface."""

import json
from fractions import Fraction

import cv2
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from skimage import data
from typer.testing import CliRunner

import filmgrammar
import scenery
from filmgrammar.cli.main import app
from filmgrammar.evaluation.score import score_table
from filmgrammar.params.labels import LabelsParams
from filmgrammar.shots.saved import read_table
from filmgrammar.video.encode import write_video

LABELS = "start,end,scale,movement\n0,1,MS,pan\n1,2,,\n2,3,CU,static\n3,4,,\n4,5,LS,push\n"


def title_card():
    card = np.zeros((180, 320, 3), np.uint8)
    cv2.putText(card, "Directed by", (112, 75), cv2.FONT_HERSHEY_TRIPLEX, 0.45, (235,) * 3, 1, 16)
    cv2.putText(card, "THE CAMERA", (78, 105), cv2.FONT_HERSHEY_TRIPLEX, 0.75, (235,) * 3, 1, 16)
    return card


@pytest.fixture(scope="module")
def pictures():
    black = np.zeros((180, 320, 3), np.uint8)
    moving = scenery.pictures("push", "LS", seed=2)
    return [*scenery.sliding((3, 0)), *[black] * 24, *scenery.pictures("static", "CU"),
            *[title_card()] * 24, *moving]  # fmt: skip


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pictures):
    folder = tmp_path_factory.mktemp("analysis")
    write_video(folder / "reel.mp4", pictures, Fraction(24))
    (folder / "reel.csv").write_text(LABELS)
    return folder


@pytest.fixture(scope="module")
def table(folder):
    return filmgrammar.analyze(folder / "reel.mp4")


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_film_is_cut_and_labelled(table):
    assert table.start_frame.tolist() == [0, 24, 48, 72, 96]
    assert table.kind.tolist() == ["picture", "black", "picture", "titles", "picture"]
    assert table.movement.fillna("").tolist() == ["pan", "", "static", "", "push"]
    assert table.direction.fillna("").tolist() == ["right", "", "", "", "in"]
    assert table.speed[0] == pytest.approx(3 * 24 / 320, rel=0.05)
    assert table.scale.notna().tolist() == [True, False, True, False, True]
    assert table.scale.equals(table.scale_guess)
    assert table.movement_confidence.dropna().between(1 / 8, 1).all()


def test_mirrored_backward_and_barred_films_change_as_they_should(pictures, table, tmp_path):
    def analysed(changed):
        write_video(tmp_path / "changed.mp4", changed, Fraction(24))
        return filmgrammar.analyze(tmp_path / "changed.mp4").dropna(subset="movement")

    assert analysed(p[:, ::-1] for p in pictures).direction.dropna().tolist() == ["left", "in"]
    assert analysed(pictures[::-1]).movement.tolist() == ["pull", "static", "pan"]
    barred = analysed(np.pad(p, ((30, 30), (0, 0), (0, 0))) for p in pictures)
    assert barred.movement.tolist() == table.movement.dropna().tolist()


def test_a_still_gets_a_scale_and_no_movement(tmp_path):
    Image.fromarray(data.astronaut()[20:220, 80:380]).save(tmp_path / "face.png")
    Image.fromarray(data.rocket()).save(tmp_path / "view.jpg")
    face, view = filmgrammar.analyze(tmp_path, whole=True).itertuples()
    assert (face.scale, pd.isna(face.movement), pd.isna(face.speed)) == ("CU", True, True)
    assert view.scale in ("LS", "ELS")


def test_the_command_writes_what_score_reads(folder, tmp_path):
    saved = tmp_path / "shots.csv"
    command("analyze", folder / "reel.mp4", "--shots", folder / "reel.csv", "-o", saved)
    labels = tmp_path / "labels"
    labels.mkdir()
    (labels / "reel.csv").write_text(LABELS.replace("push", "tilt"))
    (labels / "another film.csv").write_text(LABELS)
    found = json.loads(command("score", saved, labels).stdout)["movement"]
    assert (found["shots"], found["recall"]) == (3, {"static": 1, "pan": 1, "tilt": 0})
    (tmp_path / "other.csv").write_text("film,start,end,scale\nreel,0,1,near\n")
    with pytest.raises(filmgrammar.InputError, match=r"is not among labels\.scale"):
        score_table(read_table(saved), tmp_path / "other.csv", LabelsParams(scale=("near", "far")))


def test_without_an_output_it_prints_a_table_and_a_summary(folder):
    result = command("analyze", folder / "reel.mp4")
    assert len(result.stdout.splitlines()) == 6
    assert "shots: 5 (3 picture" in result.stderr


def test_given_boundaries_are_the_only_ones(folder, tmp_path):
    (tmp_path / "two.csv").write_text("start,end\n0,0.5\n0.5,5\n")
    table = filmgrammar.analyze(folder / "reel.mp4", shots=tmp_path / "two.csv")
    assert table.end_frame.tolist() == [12, 120]


def test_a_folder_without_models_is_not_swapped_for_the_shipped_ones(folder, tmp_path):
    with pytest.raises(filmgrammar.InputError, match=r"holds no scale\.safetensors"):
        filmgrammar.analyze(folder / "reel.mp4", model=tmp_path)
