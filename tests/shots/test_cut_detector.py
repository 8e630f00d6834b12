"""The shipped detector, on photographs that it was not trained on."""

import tracemalloc

import cv2
import numpy as np
import pytest
import scenedetect
import torch

from filmgrammar.shots.cuts import detector as detecting
from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.shots.cuts.network import CutNetwork
from filmgrammar.weightfile import save_weights
from made_films import encode, shot, shots
from recipes.cuts.learning import Architecture, TrainableNetwork
from recipes.cuts.marks import Mark, compare


def found(pictures):
    detector, reported = CutDetector(), []
    for number, rgb in enumerate(pictures):
        position = scenedetect.FrameTimecode(number, 25.0)
        bgr = np.clip(rgb, 0, 255).astype(np.uint8)[..., ::-1].copy()
        reported += detector.process_frame(position, bgr)
    reported += detector.post_process(position)
    assert [timecode.frame_num for timecode in reported] == list(detector.transitions)
    return detector.transitions


def film(number, frames=80, **options):
    return np.array(shot(number, frames, **options), float)


def ramp(frames):
    return np.linspace(0, 1, frames + 2)[1:-1, None, None, None]


def dissolved(frames):
    first, second = film(0, 40 + frames), film(1, 40 + frames)
    mixed = first[40:] + (second[:frames] - first[40:]) * ramp(frames)
    return np.concatenate([first[:40], mixed, second[frames:]])


@pytest.mark.parametrize("frames", [6, 12, 24, 48])
def test_dissolve_is_divided_at_its_middle(frames):
    ((start, transition),) = found(dissolved(frames)).items()
    assert transition == "dissolve"
    assert start == pytest.approx(40 + frames / 2, abs=max(1, frames / 8))


@pytest.mark.parametrize("level", [0, 255])
def test_fade_through_black_or_white(level):
    first, second = film(1, 50), film(2, 50)
    first[-12:] += (level - first[-12:]) * ramp(12)
    second[:12] += (level - second[:12]) * ramp(12)[::-1]
    ((start, transition),) = found([*first, np.full_like(first[0], level), *second]).items()
    assert (start, transition) == (pytest.approx(50, abs=2), "fade")


def test_long_black_is_a_shot_of_its_own():
    first, second = film(1, 50), film(2, 50)
    first[-12:] *= ramp(12)[::-1]
    second[:12] *= ramp(12)
    starts = found([*first, *np.zeros_like(first[:30]), *second])
    assert list(starts) == pytest.approx([44, 86], abs=3)
    assert set(starts.values()) == {"fade"}


def test_fades_without_a_rest_are_divided_at_each_black():
    levels = 127.5 - 127.5 * np.cos(np.arange(210) * 2 * np.pi / 70)
    starts = found(np.full((36, 64, 3), level) for level in levels)
    assert starts == {70: "fade", 140: "fade"}


def test_cuts_between_plain_colours():
    colours = [
        (200, 30, 30),
        (30, 200, 30),
        (30, 30, 200),
        (60, 60, 60),
        (180, 180, 180),
        (0, 0, 0),
    ]
    starts = found(np.full((36, 64, 3), colour) for colour in colours for _ in range(24))
    assert starts == dict.fromkeys(range(24, 144, 24), "cut")


def flash(pictures):
    pictures[40:42] = pictures[40:42] * 2 + 120


def strobe(pictures):
    pictures[20:60:4] = pictures[20:60:4] * 1.8 + 70


def explosion(pictures):
    y, x = np.mgrid[:96, :160]
    for age in range(25):
        fire = np.exp(-((np.hypot(x - 90, y - 60) / (12 + 6 * age)) ** 2)) * (1 - age / 25)
        pictures[30 + age] += fire[..., None] * (400, 260, 90)


def crossing(pictures):
    for step in range(14):
        pictures[30 + step, :, max(0, 18 * step - 80) : 18 * step] = 25


def caption(pictures):
    for picture in pictures[40:]:
        picture[70:90] = (20, 40, 150)
        picture[74:86, 10:150:5] = 255


def old_transfer(pictures):
    rng = np.random.default_rng(0)
    pictures[:] = pictures.mean(3, keepdims=True)[np.arange(len(pictures)) // 2 * 2]
    pictures *= rng.normal(1, 0.07, (len(pictures), 1, 1, 1))
    pictures += rng.normal(0, 10, (*pictures.shape[:3], 1))
    for picture in pictures:
        picture[:, rng.integers(160)] = 240


def darkness(pictures):
    pictures *= 0.08


HAZARDS = [flash, strobe, explosion, crossing, caption, old_transfer, darkness]


@pytest.mark.parametrize("hazard", HAZARDS)
@pytest.mark.parametrize("photo", range(3))
def test_hazard_is_no_boundary(hazard, photo):
    pictures = film(photo)
    hazard(pictures)
    assert found(pictures) == {}


@pytest.mark.parametrize("hazard", [flash, strobe, caption, old_transfer, darkness])
def test_hazard_hides_no_cut(hazard):
    pictures = np.array(shots(40, 40), float)
    hazard(pictures)
    assert found(pictures) == {40: "cut"}


def test_whip_pan_is_no_boundary():
    steps = 0.5 + 45 * np.exp(-(((np.arange(80) - 40) / 3) ** 2))
    pictures = zip(shot(0, 80, speed=steps), steps, strict=True)
    assert found(cv2.blur(rgb, (1 + int(step / 3), 1)) for rgb, step in pictures) == {}


def test_cuts_a_few_frames_apart():
    assert list(found(shots(30, 3, 4, 5, 30))) == [30, 33, 37, 42]


def test_cut_to_a_closer_view_of_one_scene():
    assert found(shot(0, 30) + shot(0, 30, zoom=0.45)) == {30: "cut"}


@pytest.mark.parametrize("frames", [1, 2, 300])
def test_blank_film_has_no_boundary(frames):
    assert found(np.zeros((frames, 9, 16, 3))) == {}


def test_batches_leave_no_seams(monkeypatch):
    pictures = [*dissolved(24), *shots(9, 20, 31)]
    whole = found(pictures)
    monkeypatch.setattr(detecting, "BATCH", 72)
    assert found(pictures) == whole
    assert len(whole) == 4


def test_memory_does_not_grow():
    def peak(repeats):
        pictures = shot(0, 1, (64, 32)) * 600 * repeats
        tracemalloc.start()
        found(pictures)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(4) < 1.1 * peak(1)


def test_runs_in_a_users_scene_manager(tmp_path):
    path = encode(tmp_path / "a.mp4", shots(30, 20, 25, size=(320, 180)))
    manager = scenedetect.SceneManager()
    manager.add_detector(CutDetector())
    manager.detect_scenes(scenedetect.open_video(str(path)))
    assert [end.frame_num for _, end in manager.get_scene_list()] == [30, 50, 75]


def test_numpy_network_is_the_trained_one(tmp_path):
    torch.manual_seed(0)
    shape, features = Architecture(width=8, steps=[1, 4, 2]), torch.randn(1, 40, 5)
    trained = TrainableNetwork(shape, features)
    path = tmp_path / "cuts.safetensors"
    weights = torch.nn.ModuleList([trained, trained]).state_dict()
    card = {"architecture": {**shape.model_dump(), "members": 2}}
    save_weights(path, weights, kind="cuts", card=card)
    expected = trained(features).softmax(2)[0, 7:-7].detach().numpy()
    assert CutNetwork(path)(features[0].numpy()) == pytest.approx(expected, abs=1e-5)


def test_scoring_rule():
    cut, late = Mark(10, 10, "cut"), Mark(20, 20, "cut")
    marks = [cut, late, Mark(40, 50, "gradual"), Mark(70, 80, "unsure")]
    assert compare([11, 22, 38, 52, 75], marks) == ([late], [22])
    assert compare([10, 11, 20, 40, 45, 50], marks) == ([], [11, 50])
