import numpy as np
import pandas as pd
import pytest
from PIL import Image

from filmgrammar.report import pictures
from filmgrammar.report.pictures import barcode, film_pictures, thumbnails
from filmgrammar.shots.table import whole_table
from filmgrammar.video.discover import Film
from made_films import encode
from numbered_films import number, numbered, table_of

EDGES = [0, 1, 12, 13, 15, 24, 25, 26, 60, 73, 74, 150, 199, 200]
OPEN_GOP = {"x264-params": "scenecut=0:open-gop=1:bframes=3:b-adapt=0"}
UNEVEN = np.cumsum([0, *np.random.default_rng(0).choice([20, 40, 40, 900], 199)]).tolist()
KINDS = {
    "a.mp4": {},
    "open.mp4": {"options": OPEN_GOP},
    "open.mkv": {"options": OPEN_GOP},
    "one-key.mp4": {"gop_size": 500},
    "uneven.mp4": {"stamps_ms": UNEVEN},
    "late.mkv": {"stamps_ms": [8000 + 40 * n for n in range(200)]},
    "a.ts": {},
    "a.mpg": {"codec": "mpeg2video", "max_b_frames": 2},
    "a.avi": {"codec": "mpeg4", "max_b_frames": 2},
    "h264.avi": {},
    "a.mov": {"codec": "prores", "pix_fmt": "yuv422p10le"},
    "a.h264": {},
}


def assert_inside(table):
    for shot, rgb in zip(table.itertuples(), thumbnails(table), strict=True):
        assert shot.start_frame <= number(rgb) < shot.end_frame


@pytest.mark.parametrize("name", KINDS)
def test_each_picture_is_from_its_own_shot(name, tmp_path, monkeypatch):
    table = table_of(encode(tmp_path / name, numbered(200), **KINDS[name]), EDGES)
    monkeypatch.setenv("FILMGRAMMAR_CORES", "2")
    for spare, stretch in ((pictures.SPARE_PIXELS, 5), (0, 250)):
        monkeypatch.setattr(pictures, "STRETCH", stretch)
        monkeypatch.setattr(pictures, "SPARE_PIXELS", spare)
        for rows in (table, table[::-1], table[4::3], table[-1:], pd.concat([table[:3]] * 2)):
            assert_inside(rows)


@pytest.mark.parametrize("name", [name for name in KINDS if name != "a.h264"])
def test_a_film_with_timestamps_is_not_decoded_whole(name, tmp_path, monkeypatch):
    table = table_of(encode(tmp_path / name, numbered(200), **KINDS[name]), [0, 40, 90, 160, 200])
    monkeypatch.setattr(pictures, "read_pictures", None)
    assert_inside(table)
    assert_inside(table[2:])


def test_middles_where_they_are_cheap_and_else_key_frames_clear_of_dissolves(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mp4", numbered(200))
    table = table_of(path, [0, 40, 100, 130, 200], ["cut", "cut", "dissolve", "cut"])
    assert [number(rgb) for rgb in thumbnails(table)] == [20, 70, 115, 165]
    monkeypatch.setattr(pictures, "SPARE_PIXELS", 0)
    assert [number(rgb) for rgb in thumbnails(table)] == [0, 50, 125, 150]


def test_a_clip_that_starts_black_is_shown_by_its_middle(tmp_path, monkeypatch):
    frames = [np.zeros((48, 128, 3), np.uint8)] * 3 + numbered(20)[3:]
    monkeypatch.setattr(pictures, "SPARE_PIXELS", 0)
    assert number(*thumbnails(table_of(encode(tmp_path / "a.mp4", frames), [0, 20]))) == 10


def test_a_clock_that_starts_anew(tmp_path):
    halves = [encode(tmp_path / f"{n}.ts", numbered(200)[n : n + 100]) for n in (0, 100)]
    (tmp_path / "a.ts").write_bytes(b"".join(half.read_bytes() for half in halves))
    table = table_of(tmp_path / "a.ts", EDGES)
    assert_inside(table)
    assert_inside(table[-3:])


def test_upright_and_in_proportion(tmp_path):
    def turn(_, stream):
        stream.set_display_rotation(90)

    frame = np.zeros((48, 128, 3), np.uint8)
    frame[:, 64:] = 255
    turned = encode(tmp_path / "turned.mp4", [frame] * 5, prepare=turn)
    wide = encode(tmp_path / "wide.mp4", [frame] * 5, sample_aspect_ratio=2)
    Image.fromarray(frame).save(still := tmp_path / "still.png")
    table = pd.concat(whole_table(Film(path.stem, path)) for path in (turned, wide, still))
    found = list(thumbnails(table, long_side=64))
    assert [rgb.shape[:2] for rgb in found] == [(64, 24), (12, 64), (24, 64)]
    assert found[0][:20].min() > 200 and found[0][-20:].max() < 50


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda path: path.unlink(), pictures.MISSING),
        (lambda path: encode(path, numbered(100)), pictures.CHANGED),
        (lambda path: encode(path, numbered(200), rate=24), pictures.CHANGED),
        (lambda path: path.write_bytes(b"x" * path.stat().st_size), pictures.UNREADABLE),
    ],
)
def test_a_film_that_is_gone_costs_only_its_own_pictures(change, fault, tmp_path, capsys):
    paths = [encode(tmp_path / name, numbered(200)) for name in ("a.mp4", "b.mp4")]
    table = pd.concat(table_of(path, [0, 50, 200]) for path in paths)
    table["source_bytes"] = None  # or any change would be known by that alone
    change(paths[0])
    assert [rgb is None for rgb in thumbnails(table)] == [True, True, False, False]
    assert f"{paths[0]}: the film {fault}" in capsys.readouterr().err


def test_the_barcode_changes_at_cuts_and_within_long_shots(tmp_path):
    colours = [(200, 0, 0)] * 10 + [(0, 200, 0)] * 40 + [(0, 0, 200)] * 50
    frames = np.zeros((100, 64, 64, 3), np.uint8)
    frames[:, 16:48] = np.array(colours)[:, None, None]
    table = table_of(encode(tmp_path / "a.mp4", list(frames)), [0, 10, 100])
    (film,) = film_pictures(table, 64, stripes=100)
    spans = [(s.start_s, s.end_s, film.glimpses[s.Index].stripes) for s in table.itertuples()]
    code = barcode(spans, 5.0, 125)
    assert 16 <= len(code) <= 18  # half of 32 rows, and the bars' blurred edges
    assert code[8, [0, 9, 10, 45, 55, 99], :3].argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 2]
    assert code[8, :, 3].tolist() == [255] * 100 + [0] * 25
