import cv2
import numpy as np
import pytest

import filmgrammar
from filmgrammar.analysis.analyze import Analyzer
from filmgrammar.errors import InputError
from filmgrammar.review import preview
from filmgrammar.review.choose import choose_setup
from filmgrammar.review.desk import Desk
from filmgrammar.review.prepare import prepare_films
from filmgrammar.review.views import film_view
from made_films import difference, encode, shots


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path / "cache"))


def prepared(film):
    prepare_films(desk := Desk(choose_setup([film])))
    return desk, desk.reels["film"]


def test_review_takes_over_an_analysis_and_guesses_only_mended_shots(tmp_path, monkeypatch):
    film = encode(tmp_path / "film.mp4", shots(20, 24, 22))
    table = filmgrammar.analyze(film)
    (tmp_path / "edits").mkdir()
    (tmp_path / "edits/film.csv").write_text("action,frame\nremove,44\n")
    asked, label = [], Analyzer.label

    def watched(self, film, table):
        asked.append(table[["start_frame", "end_frame"]].to_numpy().tolist())
        return label(self, film, table)

    monkeypatch.setattr(Analyzer, "label", watched)
    monkeypatch.delattr(Analyzer, "analyze")
    desk, reel = prepared(film)
    assert list(reel.detected) == [0, 20, 44]
    assert desk.shots(reel) == [(0, 20), (20, 66)]
    assert asked == [[[20, 66]]]
    assert reel.guesses[0, 20]["scale_confidence"] == table.scale_confidence[0]


def test_a_film_can_be_reviewed_when_the_models_fail(tmp_path, monkeypatch):
    def fail(*_):
        raise InputError("could not be downloaded")

    monkeypatch.setattr(Analyzer, "analyze", fail)
    monkeypatch.setattr(Analyzer, "label", fail)
    desk, reel = prepared(encode(tmp_path / "film.mp4", shots(20, 24)))
    assert desk.shots(reel) == [(0, 20), (20, 44)]
    assert desk.notes["film"] == "No guesses: could not be downloaded"


def test_shots_appear_as_the_preview_grows_and_an_interrupted_one_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "PART", 2 * preview.CHUNK)
    pictures = shots(20, 24, 22)
    setup = choose_setup([encode(tmp_path / "film.mp4", pictures)], blind=True)
    seen, encoded, encode_part = [], [], preview._encode

    def watched(pictures, path):
        seen.append([shot["end"] for shot in film_view(desk, "film")["shots"]])
        desk.closing = len(seen) == 1
        encoded.append(encode_part(pictures, path))
        return encoded[-1]

    monkeypatch.setattr(preview, "_encode", watched)
    with pytest.raises(SystemExit):
        prepare_films(desk := Desk(setup))
    prepare_films(desk := Desk(setup))
    assert encoded == [24, 24, 18]
    assert seen == [[], [20], [20, 44]]
    assert len(film_view(desk, "film")["shots"]) == 3

    jpeg = desk.reels["film"].preview.strip(0, 64)  # every ninth frame, across all three parts
    strip = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    nearest = [
        np.argmin([difference(shown, rgb) for rgb in pictures]) for shown in np.hsplit(strip, 8)
    ]
    assert nearest == list(range(0, 64, 9))
