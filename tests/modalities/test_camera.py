import tracemalloc

import cv2
import numpy as np
import pytest

import scenery
from filmgrammar.frames.extract import ShotPictures
from filmgrammar.modalities.camera.fit import fit_motion
from filmgrammar.modalities.camera.measures import MEASURES, REVERSES
from filmgrammar.modalities.camera.path import CameraPath
from filmgrammar.modalities.entries import camera, flow
from filmgrammar.params.flow import FlowParams
from filmgrammar.params.frames import FramesParams
from filmgrammar.video.decode import Picture

NOBODY = np.zeros((4, 45, 80), np.uint8)


def fitted(pictures, person=NOBODY, rate=24.0):
    found = camera.entries({**scenery.record(pictures, rate), "person": person, "saliency": NOBODY})
    return CameraPath(found["path"], float(found["path_step_s"])), found["camera"]


@pytest.mark.parametrize(
    ("step", "movement", "direction"),
    [((3, 0), "pan", "right"), ((-1, 0), "pan", "left"), ((0, 2), "tilt", "down"),
     ((0, -2), "boom", "up"), ((-8, 1), "follow", "left")],
)  # fmt: skip
def test_direction_is_the_cameras_and_speed_is_in_widths_a_second(step, movement, direction):
    path, _ = fitted(scenery.sliding(step))
    assert path.direction(movement) == direction
    assert path.speed == pytest.approx(np.hypot(*step) * 24 / 320, rel=0.03)
    assert not path.is_mixed(movement)


def test_speed_goes_by_the_clock():
    assert fitted(scenery.sliding((2, 0)), rate=48)[0].speed == pytest.approx(0.3, rel=0.03)


def test_an_actor_who_fills_most_of_a_static_frame_is_not_the_camera():
    pictures, person = scenery.sliding((0, 0)), NOBODY.copy()
    actor = cv2.resize(scenery.props().backdrops[0], (200, 180))
    for index, picture in enumerate(pictures):
        picture[:, 35 + 2 * index : 235 + 2 * index] = actor
    for mask, index in zip(person, (3, 9, 15, 21), strict=True):
        mask[:, (35 + 2 * index) // 4 : (235 + 2 * index) // 4] = 255
    assert fitted(pictures, person)[0].speed < 0.01


def test_a_fixed_caption_over_a_dark_pan_is_not_the_background():
    pictures = [cv2.GaussianBlur(p, (0, 0), 1.5) // 6 for p in scenery.sliding((2, 0))]
    for picture in pictures:
        cv2.putText(picture, "BREAKING NEWS TODAY", (8, 160), 0, 0.85, (255, 255, 255), 2)
    assert fitted(pictures)[0].speed == pytest.approx(0.15, rel=0.1)


def test_a_pan_and_then_a_tilt_is_mixed():
    scene = np.tile(scenery.props().backdrops[0], (2, 2, 1))
    corners = [(min(4 * i, 80), max(0, 3 * i - 60)) for i in range(40)]
    assert fitted([scene[y : y + 180, x : x + 320] for x, y in corners])[0].is_mixed("pan")


def test_a_mirror_keeps_the_measures_and_playing_backward_negates_the_marked_ones():
    pictures = scenery.pictures("push")
    forward = fitted(pictures)[1]
    mirrored, backward = fitted([p[:, ::-1].copy() for p in pictures])[1], fitted(pictures[::-1])[1]
    assert forward[MEASURES.index("path.growth")] > 0.5
    assert np.abs(mirrored - forward).mean() < 0.12
    assert np.abs(np.where(REVERSES, -backward, backward) - forward).mean() < 0.12


@pytest.mark.parametrize("frames", [1, 2, 24])
def test_nothing_to_track_gives_finite_measures_and_no_direction(frames):
    path, measures = fitted([np.full((180, 320, 3), 90, np.uint8)] * frames)
    assert np.isfinite(measures).all()
    assert (path.speed, path.direction("pan")) == (pytest.approx(0, abs=1e-6), None)


@pytest.mark.parametrize("model", ["shipped", "dis"])
def test_stored_flow_keeps_its_true_size(model):
    entries = flow.build(FlowParams(model=model, frames=2))
    for step in (1, 6):
        across = entries(scenery.record(scenery.sliding((step, 0), 48)))["flow"][..., 0]
        assert np.median(across) == pytest.approx(-step * 24 / 320, rel=0.15)


def test_one_short_move_in_a_long_shot_is_tracked_whole():
    move = scenery.sliding((12, 0), 25)
    path, _ = fitted([move[0]] * 330 + move + [move[-1]] * 330, rate=12)
    assert path.reach.max() == pytest.approx(24 * 12 / 320, rel=0.03)


def test_a_long_shot_is_fitted_as_its_parts_are_and_in_little_memory():
    rng = np.random.default_rng(0)
    points, shifts = rng.random((2, 1000, 144, 2), np.float32).view(np.complex64)[..., 0]
    tracks = points, shifts / 100, np.ones(points.shape, np.float32)
    tracemalloc.start()
    whole = fit_motion(*tracks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert np.array_equal(whole.shift[:50], fit_motion(*(part[:50] for part in tracks)).shift)


def test_a_steady_pan_is_steady_where_skimming_left_uneven_steps():
    pictures = scenery.sliding((2, 0), 48)
    kept = [Picture(n, n / 24, rgb) for n, rgb in enumerate(pictures) if n % 6 in (0, 2)]
    record = ShotPictures(kept, FramesParams()).record()
    assert np.ptp(np.diff(record["track_times"])) == pytest.approx(2 / 24, abs=1e-3)
    found = camera.entries({**record, "person": NOBODY, "saliency": NOBODY})
    assert found["path"][:, 0] / found["path_step_s"] == pytest.approx(2 * 24 / 320, rel=0.03)
