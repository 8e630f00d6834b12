from fractions import Fraction

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

import scenery
from filmgrammar.errors import InputError
from filmgrammar.frames.bars import NO_BARS, find_bars, inside
from filmgrammar.frames.choice import choose
from filmgrammar.frames.extract import extract
from filmgrammar.frames.record import pictures_at
from filmgrammar.frames.source import HeldPictures
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.params.frames import FramesParams
from filmgrammar.shots.edits import table_of
from filmgrammar.video.decode import Picture, frame_times
from filmgrammar.video.discover import Film
from filmgrammar.video.encode import write_video


@given(st.integers(1, 50_000), st.floats(1, 240), st.integers(1, 16), st.integers(1, 5))
def test_chosen_frames_lie_in_their_own_segment(frames, rate, segments, candidates):
    params = FramesParams(segments=segments, candidates=candidates)
    choice = choose(np.arange(frames) + 7, (frames - 1) / rate, params)
    for places in (choice.kept, choice.tracked):
        assert 0 <= places.min() <= places.max() < frames
    assert len(set(np.diff(choice.tracked))) <= 1
    edges = np.arange(segments + 1)[:, None] * frames / segments
    assert (choice.candidates >= np.floor(edges[:-1])).all()
    assert (choice.candidates < edges[1:]).all()
    assert (np.diff(choice.pairs) >= min(1, frames - 1)).all()
    assert np.diff(choice.pairs).max() <= max(1, 0.25 * rate + 0.5)


@pytest.mark.parametrize(("rate", "stride"), [(24, 2), (25, 2), (29.97, 3), (30, 3), (59.94, 5)])
def test_points_are_tracked_about_twelve_times_a_second(rate, stride):
    for frames in (100, 101, 333):
        tracked = choose(np.arange(frames), round((frames - 1) / rate, 3), FramesParams()).tracked
        assert set(np.diff(tracked)) == {stride}


def test_a_very_long_shot_is_thinned_evenly(monkeypatch):
    monkeypatch.setattr("filmgrammar.frames.source.MOST_BYTES", 300 * 3)
    held = HeldPictures()
    for number in range(2000):
        held.add(Picture(number, number / 24, np.zeros((1, 1, 3), np.uint8)))
    assert [picture.index for picture in held.pictures] == list(range(0, 2000, 8))


def test_a_whip_pan_is_followed():
    scene = cv2.resize(data.astronaut(), (1600, 1600))
    record = scenery.record([scene[300:480, x : x + 320].copy() for x in range(0, 900, 110)])
    shifts = np.nanmedian(record["track_shift"].astype(float), axis=1) * 320
    np.testing.assert_allclose(shifts, np.tile([-110, 0], (8, 1)), atol=1)


def framed(rows, columns, level=0):
    picture = np.random.default_rng(0).uniform(60, 200, (180 - 2 * rows, 320 - 2 * columns))
    return np.pad(picture, ((rows, rows), (columns, columns)), constant_values=level)


@pytest.mark.parametrize(
    ("rows", "columns", "level", "left"),
    [
        (0, 0, 0, (180, 320)),
        (22, 0, 0, (134, 320)),
        (0, 40, 16, (180, 238)),
        (20, 30, 0, (138, 258)),
    ],
)
def test_bars_are_removed(rows, columns, level, left):
    picture = framed(rows, columns, level)
    assert inside(picture, find_bars(picture)).shape == left


def test_a_subtitle_in_the_bar_is_removed_with_it():
    picture = framed(22, 0)
    picture[165:172, 100:220:2] = 255
    assert inside(picture, find_bars(picture)).shape == (134, 320)


def test_a_night_sky_and_a_spotlight_are_not_bars():
    night, spot = framed(0, 0), np.zeros((180, 320))
    night[:70] = 0
    spot[np.hypot(*np.mgrid[-90:90, -160:160]) < 60] = 150
    for picture in (night, spot):
        assert inside(picture, find_bars(picture)).shape == (180, 320)


def test_a_dark_shot_keeps_the_bars_before_it_and_a_full_one_drops_them():
    bars = find_bars(framed(22, 0))
    assert bars == find_bars(np.zeros((180, 320)), bars) == (23, 0)
    assert find_bars(framed(0, 0), bars) == NO_BARS


@pytest.fixture
def counting(tmp_path):
    """A film of 60 frames that are each 4 levels brighter than the last, in three shots."""
    film = Film("counting", tmp_path / "counting.mp4")
    pictures = (np.full((90, 160, 3), 4 * index, np.uint8) for index in range(60))
    write_video(film.path, pictures, Fraction(24), crf=4)
    return film, table_of(film, {3: "cut", 59: "cut"}, frame_times(film.path))


def test_each_shot_gets_its_own_frames_however_short(counting):
    film, shots = counting
    records = list(extract(film.path, shots, FramesParams()))
    for record, shot in zip(records, shots.itertuples(), strict=True):
        frames = np.arange(shot.start_frame, shot.end_frame)
        choice = choose(frames, (len(frames) - 1) / 24, FramesParams())
        seen = pictures_at(record, record["candidates"].ravel()).mean(axis=(1, 2, 3)) / 4
        assert seen == pytest.approx(shot.start_frame + choice.candidates.ravel(), abs=0.6)
    assert [bool(record["black"]) for record in records] == [True, False, False]


def test_shots_past_the_end_are_an_error(counting):
    film, shots = counting
    with pytest.raises(InputError, match=r"counting\.mp4: ends before"):
        list(extract(film.path, shots.assign(end_frame=[3, 59, 90]), FramesParams()))


def test_stored_records_come_back_joined_and_hash_alike(tmp_path):
    records = [scenery.record(scenery.sliding((step, 0), 6)) for step in (1, 2)]
    for name in "ab":
        write_records(tmp_path / name, records)
    write_records(tmp_path / "more", [{"extra": np.array(row)} for row in range(2)])
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    stored = StoredFilm([tmp_path / "a", tmp_path / "more"])
    assert len(stored) == 2
    np.testing.assert_equal(dict(stored[1]), {**records[1], "extra": 1})
