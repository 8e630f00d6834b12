"""Finding and labelling shots in one pass gives what two passes give."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from filmgrammar.analysis.analyze import Analyzer
from filmgrammar.analysis.one_pass import EarlyShots
from filmgrammar.params.frames import FramesParams
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots import detect
from filmgrammar.threads import shot_threads
from filmgrammar.video import probe
from filmgrammar.video.discover import Film
from filmgrammar.video.reader import FrameReader
from made_films import cut_short, encode, shot, shots

LENGTHS = (29, 21, 21, 5, 21, 400, 50, 30)  # longer than the detector's batch
RIGID = {"x264-params": "scenecut=0:b-adapt=0:bframes=3:keyint=48"}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return Film(
        "a", encode(tmp_path_factory.mktemp("film") / "a.mp4", shots(*LENGTHS), options=RIGID)
    )


@pytest.fixture
def readings(monkeypatch):
    begun, frames = [], FrameReader.frames
    monkeypatch.setattr(FrameReader, "frames", lambda self: begun.append(1) or frames(self))
    return begun


def both_ways(film, readings, tmp_path):
    analyzer = Analyzer()
    at_once = analyzer.analyze(film, ShotsParams(), tmp_path)
    assert len(readings) == 1
    assert_frame_equal(at_once, analyzer.label(film, detect.detect_shots(film, ShotsParams())))
    assert at_once.movement.notna().any()
    return at_once


@pytest.mark.parametrize("skim_from", [0, 10**9], ids=["skimmed", "every frame"])
def test_one_reading_serves(film, readings, tmp_path, monkeypatch, skim_from):
    monkeypatch.setattr(probe, "SKIM_FROM_PIXELS", skim_from)
    table = both_ways(film, readings, tmp_path)
    assert tuple(table.end_frame - table.start_frame) == LENGTHS


def test_shots_that_a_second_look_changes_are_labelled_anew(film, readings, tmp_path, monkeypatch):
    def second_thoughts(skimmed, *_):
        kept = {start: how for start, how in skimmed.transitions.items() if not 40 < start < 60}
        return kept | {301: "dissolve", 302: "dissolve"}, {301, 302}

    monkeypatch.setattr(probe, "SKIM_FROM_PIXELS", 0)
    monkeypatch.setattr(detect, "reconsidered", second_thoughts)
    starts = both_ways(film, readings, tmp_path).start_frame.tolist()
    assert starts == [0, 29, 71, 76, 97, 301, 302, 497, 547]


def test_a_dark_shot_takes_the_bars_of_the_one_before(tmp_path):
    lit = [np.pad(rgb, ((16, 16), (0, 0), (0, 0))) for rgb in shot(1, 30, (160, 64))]
    dark = [np.pad(rgb, ((38, 38), (65, 65), (0, 0))) for rgb in shot(0, 30, (30, 20))]
    film = Film("a", encode(tmp_path / "a.mp4", lit + dark))
    with shot_threads() as pool:
        early = EarlyShots(lambda pictures: pictures.bars, FramesParams(), pool)
        first, second = early.results(detect.detect_shots(film, ShotsParams(), watcher=early))
    assert first == second == (16, 0)


def test_a_film_that_ends_early_is_read_once(readings, tmp_path):
    path = encode(tmp_path / "torn.mkv", shots(30, 60))
    cut_short(path, 0.8)
    assert "ends early" in both_ways(Film("torn", path), readings, tmp_path).warning[0]


def test_damage_that_a_careful_reading_does_not_confirm_costs_nothing(tmp_path, monkeypatch):
    film, frames = Film("a", encode(tmp_path / "a.mp4", shots(30, 30))), FrameReader.frames
    sound = Analyzer().analyze(film, ShotsParams(), tmp_path)
    alarms = [10]

    def alarmed(reader):
        reader.damage.note(alarms.pop() if alarms else 0)
        return frames(reader)

    monkeypatch.setattr(FrameReader, "frames", alarmed)
    assert_frame_equal(Analyzer().analyze(film, ShotsParams(), tmp_path), sound)


def test_a_fault_in_labelling_ends_the_pass_and_its_threads(film, tmp_path, monkeypatch):
    def out_of_memory(*_):
        raise MemoryError

    monkeypatch.setattr(Analyzer, "label_shot", out_of_memory)
    before = set(threading.enumerate())
    with pytest.raises(MemoryError):
        Analyzer().analyze(film, ShotsParams(), tmp_path)
    assert set(threading.enumerate()) <= before


def test_the_number_of_cores_changes_nothing(film, tmp_path, monkeypatch):
    tables = []
    for cores in "13":
        monkeypatch.setenv("FILMGRAMMAR_CORES", cores)
        tables.append(Analyzer().analyze(film, ShotsParams(), tmp_path))
    assert_frame_equal(*tables)


def test_the_shipped_models_need_no_torch(film, tmp_path, monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")  # so that no GPU is found
    program = "import sys, filmgrammar; filmgrammar.analyze(sys.argv[1]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program, film.path], text=True)
    assert "onnxruntime" in imported.split()
    assert not {"torch", "scipy", "sklearn"} & set(imported.split())
