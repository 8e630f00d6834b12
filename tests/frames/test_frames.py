from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scenery
from filmgrammar.errors import InputError
from filmgrammar.frames.bars import BarFinder
from filmgrammar.frames.choice import choose
from filmgrammar.frames.extract import extract
from filmgrammar.frames.record import pictures_at
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.params.frames import FramesParams
from filmgrammar.shots.edits import table_of
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import Film
from filmgrammar.video.encode import write_video


@given(st.integers(1, 50_000), st.floats(1, 240), st.integers(1, 16), st.integers(1, 5))
def test_chosen_frames_lie_in_their_own_segment(frames, rate, segments, candidates):
    choice = choose(frames, frames / rate, FramesParams(segments=segments, candidates=candidates))
    assert choice.wanted.min() >= 0
    assert choice.wanted.max() < frames
    assert len(choice.tracked) <= 1441
    edges = np.arange(segments + 1)[:, None] * frames / segments
    assert (choice.candidates >= np.floor(edges[:-1])).all()
    assert (choice.candidates < edges[1:]).all()
    assert (np.diff(choice.pairs) >= min(1, frames - 1)).all()
    assert np.diff(choice.pairs).max() <= max(1, 0.25 * rate + 0.5)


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
    assert picture[BarFinder().picture_area(picture)].shape == left


def test_a_subtitle_in_the_bar_is_removed_with_it():
    picture = framed(22, 0)
    picture[165:172, 100:220:2] = 255
    assert picture[BarFinder().picture_area(picture)].shape == (134, 320)


def test_a_night_sky_and_a_spotlight_are_not_bars():
    night, spot = framed(0, 0), np.zeros((180, 320))
    night[:70] = 0
    spot[np.hypot(*np.mgrid[-90:90, -160:160]) < 60] = 150
    for picture in (night, spot):
        assert picture[BarFinder().picture_area(picture)].shape == (180, 320)


def test_a_dark_shot_keeps_the_bars_before_it_and_a_full_one_drops_them():
    bars = BarFinder()
    shots = (framed(22, 0), np.zeros((180, 320)), framed(0, 0))
    assert [len(shot[bars.picture_area(shot)]) for shot in shots] == [134, 134, 180]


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
        choice = choose(
            shot.end_frame - shot.start_frame, shot.end_s - shot.start_s, FramesParams()
        )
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
