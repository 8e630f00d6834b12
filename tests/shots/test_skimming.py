"""Leaving frames undecoded changes no number, time or cut."""

import numpy as np
import pytest

from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.shots.cuts.features import SIZE
from filmgrammar.shots.cuts.second_look import reconsidered
from filmgrammar.shots.detect import detect_shots
from filmgrammar.video import probe as probing
from filmgrammar.video.convert import Converter
from filmgrammar.video.decode import read_pictures
from filmgrammar.video.discover import Film
from filmgrammar.video.reader import FrameReader
from made_films import difference, encode, overwrite, packet_places, shots

LENGTHS = (29, 21, 21, 21, 6, 21, 50)  # a cut at each place among the reordered frames
FILM = shots(*LENGTHS)
RIGID = "scenecut=0:b-adapt=0:bframes=3:keyint=48"
X264 = {"x264-params": RIGID}
X265 = {"preset": "ultrafast", "x265-params": f"{RIGID}:log-level=none:pools=none"}


@pytest.fixture(autouse=True)
def small_films_are_skimmed(monkeypatch):
    monkeypatch.setattr(probing, "SKIM_FROM_PIXELS", 0)


def skimmed(path):
    reader = FrameReader(probing.probe(path), skim=True)
    return [number for number, _, _ in reader.frames()], reader.timeline


@pytest.mark.parametrize(
    ("name", "codec", "settings", "hidden"),
    [
        ("a.mp4", "libx264", {"options": X264}, 0),
        ("a.mkv", "libx264", {"options": X264}, 0),
        ("open.mp4", "libx264", {"options": {"x264-params": RIGID + ":open-gop=1"}}, 0),
        ("hevc.mp4", "libx265", {"options": X265}, 0),
        ("hevc.mkv", "libx265", {"options": X265}, 0),
        ("edited.mp4", "libx264", {"options": X264, "stamps_ms": range(-200, 9000, 40)}, 5),
        (
            "uneven.mkv",
            "libx264",
            {"options": X264, "stamps_ms": [i * (i + 30) for i in range(200)]},
            0,
        ),
    ],
)
def test_cuts_are_exact(tmp_path, name, codec, settings, hidden):
    path = encode(tmp_path / name, FILM, codec, **settings)
    numbers, timeline = skimmed(path)
    ends = np.cumsum(LENGTHS) - hidden
    assert len(numbers) < 0.8 * len(FILM)
    assert not set(ends[:-1]) <= set(numbers)
    assert timeline.times[:-1].tolist() == [p.time_s for p in read_pictures(path, long_side=16)]
    table = detect_shots(Film("a", path), ShotsParams())
    assert table["end_frame"].tolist() == ends.tolist()
    assert table.equals(detect_shots(Film("a", path), ShotsParams(every_frame=True)))
    assert table["warning"].isna().all()


@pytest.mark.parametrize("header_bytes", [0, 5])
def test_lost_frame_keeps_its_number_in_both_readings(tmp_path, header_bytes):
    path = encode(tmp_path / "a.mp4", FILM, options=X264)
    lost = min(set(range(40, 48)) - set(skimmed(path)[0]))
    start, size = packet_places(path)[lost]
    overwrite(path, start + header_bytes, size - header_bytes, b"\0")
    pictures = list(read_pictures(path, long_side=160))
    assert max(difference(a.rgb, b) for a, b in zip(pictures, FILM, strict=True)) < 10
    table = detect_shots(Film("a", path), ShotsParams())
    assert table["end_frame"].tolist() == np.cumsum(LENGTHS).tolist()
    assert "damaged" in detect_shots(Film("a", path), ShotsParams(every_frame=True))["warning"][0]


def test_doubtful_places_are_judged_again_with_all_frames(tmp_path):
    path = encode(tmp_path / "a.mp4", FILM, options=X264)
    reader = FrameReader(probing.probe(path), skim=True)
    list(reader.frames())
    convert = Converter(reader.info, SIZE, rough=True)
    first_look = CutDetector()
    first_look.transitions = {30: "cut", 52: "dissolve", 130: "cut", 160: "fade"}
    first_look.doubts = [(47, 47), (69, 70), (130, 130)]
    starts, exact = reconsidered(first_look, CutDetector, reader, convert)
    assert starts == {30: "cut", 50: "cut", 71: "cut", 160: "fade"}
    assert exact == {50, 71}
