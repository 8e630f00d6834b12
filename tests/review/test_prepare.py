import pytest

import filmgrammar
from filmgrammar.analysis.analyze import Analyzer
from filmgrammar.errors import InputError
from filmgrammar.review.choose import choose_setup
from filmgrammar.review.desk import Desk
from filmgrammar.review.prepare import prepare_films
from made_films import encode, shots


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
