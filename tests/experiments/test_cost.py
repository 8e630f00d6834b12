import pandas as pd
import pytest
import torch
from torch import nn

from conftest import ROOT
from filmgrammar.classes import TASKS
from filmgrammar.experiments import cost
from filmgrammar.experiments.cost import cost_of, map_cost, model_cost
from filmgrammar.experiments.rows import ROWS
from filmgrammar.experiments.sizes import changed, overrides_of, read_overrides
from filmgrammar.study.params import Params

DEFAULTS = Params.load(ROOT / "params.yaml")


@pytest.fixture(autouse=True)
def timed_once(monkeypatch):
    monkeypatch.setattr(cost, "TIMED_S", 1e-9)


def test_our_default_has_half_the_parameters_and_a_tenth_of_the_gflops_of_the_papers():
    paper = changed(DEFAULTS, read_overrides(ROOT / "params.paper.txt"))
    theirs, ours = (
        pd.DataFrame([model_cost(params.blueprint(task)) for task in TASKS], TASKS)
        for params in (paper, DEFAULTS)
    )
    assert (ours > 0).all(axis=None)
    assert (ours.million_parameters <= theirs.million_parameters / 2).all()
    assert ours.gflops.sum() <= theirs.gflops.sum() / 10  # even for the dearest shot

    # Scale alone is within a tenth only while its encoder mostly stops after one frame.
    assert ours.gflops["movement"] <= theirs.gflops["movement"] / 10
    assert (
        model_cost(DEFAULTS.blueprint("scale"), encoded=1.6).gflops <= theirs.gflops["scale"] / 10
    )


def test_frozen_weights_count_and_unused_ones_do_not():
    layers = nn.ModuleList([nn.Linear(10, 20).requires_grad_(False), nn.Linear(20, 30)])
    found = cost_of(lambda: layers[0](torch.ones(3, 10)))
    assert found[:2] == pytest.approx((220 / 1e6, 2 * 3 * 10 * 20 / 1e9))


def test_attention_is_counted():
    tokens = torch.ones(1, 2, 16, 8)
    found = cost_of(lambda: nn.functional.scaled_dot_product_attention(tokens, tokens, tokens))
    assert found.gflops == pytest.approx(2 * 2 * (2 * 16 * 16 * 8) / 1e9)


def test_a_frozen_resnet50_costs_what_torchvision_states_however_often_it_is_counted():
    one_picture = {"model.sampled_frames": 1, "model.input_height": 224, "model.input_width": 224}
    params = changed(DEFAULTS, overrides_of(ROWS["vh-pooling"], "laptop") | one_picture)
    for _ in range(2):
        found = model_cost(params.blueprint("scale"))
        assert found[:2] == pytest.approx((23.55, 2 * 4.089), rel=0.005)


def test_the_scale_branch_brings_its_frozen_encoder_into_the_count():
    with_it, without = (
        model_cost(changed(DEFAULTS, overrides_of(ROWS[row], "laptop")).blueprint("scale"))
        for row in ("lwsrnet", "no-branch")
    )
    head = (256 + 512 + 1024 + 2048 + 1) * 256 / 1e6
    added = with_it.million_parameters - without.million_parameters
    assert added == pytest.approx(23.508 + head, abs=0.001)


@pytest.mark.parametrize("name", ["segmentation", "saliency"])
def test_a_map_network_costs_in_proportion_to_its_frames(name):
    one, two = (map_cost(name, changed(DEFAULTS, {f"{name}.frames": n})) for n in (1, 2))
    assert two.gflops == pytest.approx(2 * one.gflops) and one.gflops > 0
    assert two.million_parameters == one.million_parameters > 0
