import cv2
import numpy as np
import pandas as pd
import pytest

import scenery
from filmgrammar.classes import MOVEMENTS, SCALES
from filmgrammar.params.sample import SampleParams
from filmgrammar.render.sample import write_sample
from filmgrammar.video.decode import frame_times


@pytest.mark.parametrize("movement", MOVEMENTS)
def test_flow_warps_one_frame_onto_the_other(movement):
    take = scenery.take(movement)
    grid = np.dstack(np.meshgrid(np.arange(320), np.arange(180))).astype(np.float32)
    warped = cv2.remap(take.frame(14), grid + take.flow(10, 14), None, cv2.INTER_LINEAR)
    assert np.median(cv2.absdiff(warped, take.frame(10))) <= 3


@pytest.mark.parametrize(("movement", "sign"), [("push", 1), ("pull", -1)])
def test_a_push_spreads_the_picture_and_a_pull_gathers_it(movement, sign):
    flow = scenery.take(movement).flow(0, 23)
    assert sign * (flow[:, -10, 0].mean() - flow[:, 10, 0].mean()) > 10


def test_a_followed_subject_stays_while_the_background_passes():
    across = np.abs(scenery.take("follow").flow(0, 23)[..., 0])
    assert np.percentile(across, 3) < 0.25 * np.median(across)


def test_the_figure_shrinks_from_scale_to_scale():
    layers = [scenery.take("static", scale).layers[-1] for scale in SCALES]
    heights = [np.linalg.norm(layer.down[0]) * len(layer.picture) for layer in layers]
    assert heights == sorted(heights, reverse=True)
    assert heights[SCALES.index("MS")] > 180 / 320 > heights[SCALES.index("LS")]


def test_each_sample_film_holds_every_class_and_renders_the_same_twice(tmp_path):
    params = SampleParams(films=3, shots=8, shot_frames=6, long_side=64)
    for name in "ab":
        write_sample(tmp_path / name, params)
    films = sorted((tmp_path / "a/films").iterdir())
    assert len(films) == 3
    for film in films:
        labels = pd.read_csv(tmp_path / "a/labels" / f"{film.stem}.csv")
        assert (set(labels.scale), set(labels.movement)) == (set(SCALES), set(MOVEMENTS))
        assert labels.end.iloc[-1] == pytest.approx(frame_times(film)[-1], abs=1e-3)
        assert film.read_bytes() == (tmp_path / "b/films" / film.name).read_bytes()
