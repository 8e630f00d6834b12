import numpy as np
import pytest

from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.detect import detect_shots
from filmgrammar.shots.table import warnings_of, whole_table
from filmgrammar.video.decode import read_pictures
from filmgrammar.video.discover import Film
from made_films import cut_short, encode, overwrite, packet_places, shots

FILM = shots(75, 50)
FAST_START = {"container_options": {"movflags": "faststart"}}


def read_both_ways(path):
    table = detect_shots(Film("a", path), ShotsParams())
    times = [picture.time_s for picture in read_pictures(path, long_side=16)]
    assert len(times) == table["end_frame"].iloc[-1] == whole_table(Film("a", path))["end_frame"][0]
    assert table["start_s"].tolist() == pytest.approx(np.array(times)[table["start_frame"]])
    return table


@pytest.mark.parametrize(
    ("name", "codec", "settings"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mkv", "libx264", {}),
        ("a.ts", "libx264", {}),
        ("a.mov", "prores_ks", {"pix_fmt": "yuv422p10le"}),
        ("a.mov", "mpeg4", {}),
    ],
)
def test_damage_midway_is_said_and_keeps_later_times(tmp_path, name, codec, settings):
    path = encode(tmp_path / name, FILM, codec, **settings)
    start, size = packet_places(path)[25]
    if name.endswith(".ts"):
        start, size = start + 4 * 188, 2 * 188
    overwrite(path, start, size)
    table = read_both_ways(path)
    assert table["start_s"].iloc[-1] == 3
    assert table["end_s"].iloc[-1] == 5
    (warning,) = warnings_of(table)
    assert str(path) in warning
    assert "damaged" in warning
    assert "ends early" not in warning


@pytest.mark.parametrize(
    ("name", "codec", "settings"),
    [
        ("a.mp4", "libx264", FAST_START),
        ("a.mkv", "libx264", {}),
        ("a.ts", "libx264", {}),
        ("a.flv", "libx264", {}),
        ("a.avi", "mpeg4", {}),
    ],
)
def test_file_that_ends_early_says_how_much_was_read(tmp_path, name, codec, settings):
    path = encode(tmp_path / name, FILM, codec, **settings)
    cut_short(path, 0.6)
    table = read_both_ways(path)
    end_s = table["end_s"].iloc[-1]
    assert 1.5 < end_s < 4
    assert f"ends early: only {end_s:.2f} s" in table["warning"][0]


def test_frames_lost_whole_from_a_broadcast(tmp_path):
    path = encode(tmp_path / "a.ts", FILM, options={"x264-params": "keyint=1"})
    places = packet_places(path)
    content = path.read_bytes()
    path.write_bytes(content[: places[30][0]] + content[places[33][0] :])
    table = read_both_ways(path)
    assert table["end_s"].tolist() == [3, 5]
    assert table["end_frame"].tolist() == [72, 122]
    assert "damaged" in table["warning"][0]


def test_download_whose_end_is_still_zeros(tmp_path):
    path = encode(tmp_path / "a.mp4", FILM, **FAST_START)
    start, _ = packet_places(path)[50]
    overwrite(path, start, path.stat().st_size - start, b"\0")
    table = read_both_ways(path)
    assert table["end_frame"].iloc[-1] == 50
    assert "ends early: only 2.00 s of the 5.00 s" in table["warning"][0]
