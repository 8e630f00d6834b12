import numpy as np
import pandas as pd

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.training.augment import augmented, backward_classes, mirrored
from filmgrammar.training.loader import Draws


def pushing():
    down, across = np.mgrid[-2:3, -2:3].astype(np.float32)
    flow = np.stack([across + 1, down])[:, None].repeat(4, axis=1)
    return {"flow": flow, "camera": np.ones(len(MEASURES), np.float32)}


def test_a_mirror_negates_only_the_horizontal_flow():
    assert mirrored(pushing())["flow"].mean(axis=(1, 2, 3)).tolist() == [-1, 0]


def test_the_label_follows_the_flow_and_the_measures():
    plan, seen = Blueprint(task="movement", classes=MOVEMENTS), set()
    for seed in range(20):
        inputs, target = augmented(pushing(), 1, plan, np.random.default_rng(seed))
        sign = {"push": 1, "pull": -1}[MOVEMENTS[target]]
        assert (np.diff(inputs["flow"][0]) == sign).all()
        assert inputs["camera"][MEASURES.index("path.growth")] == sign
        seen.add(sign)
    assert seen == {1, -1}


def test_classes_that_a_mirror_or_a_reversal_would_falsify_are_left_alone():
    plan = Blueprint(task="movement", classes=("pan left", "pan right"))
    inputs = pushing()
    assert all(augmented(inputs, 0, plan, np.random.default_rng(s))[0] is inputs for s in range(9))
    assert backward_classes(("static", "push")) is None


def test_each_epoch_draws_every_shot_once_in_its_own_repeatable_order():
    draws = Draws(pd.Series(np.arange(50) % 40), seed=3)
    first = list(draws)
    assert first == list(draws)
    assert sorted(row for row, _ in first) == list(range(50))
    draws.set_epoch(1)
    assert list(draws) != first
