from urllib.error import URLError

import cv2
import numpy as np
import pytest
import torch
from skimage import data

from filmgrammar.errors import InputError
from filmgrammar.modalities.flow.estimate import load_flow
from filmgrammar.modalities.flow.matching import cost_volume, expected_offset
from filmgrammar.params.flow import FlowParams
from filmgrammar.render.figures import draw_figure
from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take
from filmgrammar.weightfile import shipped


@pytest.fixture(scope="module")
def flow():
    return load_flow(FlowParams())


def moved(dx, dy, size=(192, 108)):
    """A pair whose content moves by (dx, dy), made at twice the size as a camera would."""
    width, height = size

    def view(x, y):
        matrix = np.array([[1, 0, 2 * x - 60], [0, 1, 2 * y - 60]], float)
        large = cv2.warpAffine(data.astronaut(), matrix, (2 * width, 2 * height))
        return cv2.resize(large, size, interpolation=cv2.INTER_AREA)[None]

    return view(0, 0), view(dx, dy)


@pytest.mark.parametrize("model, slack", [("shipped", 0.05), ("dis", 0.15)])
@pytest.mark.parametrize("shift", [(0, 0), (0.25, 0), (0, -0.5), (3, 2), (-12, 5), (22, 0)])
@pytest.mark.parametrize("size", [(192, 108), (107, 190)])
def test_flow_has_its_true_size_and_direction(model, slack, shift, size):
    found = load_flow(FlowParams(model=model))(*moved(*shift, size))
    np.testing.assert_allclose(np.median(found, (0, 1, 2)), shift, rtol=0.02, atol=slack)


def test_a_fade_is_no_movement(flow):
    first, _ = moved(0, 0)
    assert np.abs(flow(first, (first * 0.8).astype(np.uint8))).mean() < 0.1


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_stands_still(flow, level):
    blank = np.full((1, 108, 192, 3), level, np.uint8)
    assert np.abs(flow(blank, blank)).mean() < 0.1


def test_shipped_flow_is_no_worse_than_dis_on_new_scenery(flow):
    rng = np.random.default_rng(0)
    props = Props([data.coffee(), data.chelsea(), data.rocket()], [draw_figure(rng)])
    takes = [random_take(rng, props, size=(192, 108)) for _ in range(24)]
    first, second = (np.stack([take.frame(index) for take in takes]) for index in (15, 20))
    truth = np.stack([take.flow(15, 20) for take in takes])
    ours, theirs = (
        np.linalg.norm(model(first, second) - truth, axis=3).mean()
        for model in (flow, load_flow(FlowParams(model="dis")))
    )
    assert ours < theirs


@pytest.mark.parametrize("model", ["shipped", "dis"])
@pytest.mark.parametrize("shape", [(2, 81, 192), (1, 15, 192), (1, 192, 20), (1, 1, 1), (0, 9, 9)])
def test_takes_any_size(model, shape):
    pair = np.random.default_rng(0).integers(256, size=(2, *shape, 3), dtype=np.uint8)
    found = load_flow(FlowParams(model=model))(*pair)
    assert found.shape == (*shape, 2) and found.dtype == np.float32
    assert np.isfinite(found).all()


@pytest.mark.parametrize("model", ["shipped", "dis"])
def test_a_pair_does_not_depend_on_its_batch(model):
    flow = load_flow(FlowParams(model=model))
    first, second = map(np.concatenate, zip(*(moved(dx, 1) for dx in range(11)), strict=True))
    first[:9] //= 5
    np.testing.assert_allclose(flow(first, second)[-1:], flow(first[-1:], second[-1:]), atol=0.01)


def test_the_cost_volume_points_to_the_match():
    first = torch.randn(2, 64, 9, 11, generator=torch.Generator().manual_seed(0))
    costs = cost_volume(first, first.roll((1, -2), (2, 3)), radius=2)
    inner = expected_offset(costs, radius=2)[..., :-1, 2:].permute(0, 2, 3, 1)
    torch.testing.assert_close(inner, torch.tensor([-2.0, 1.0]).expand_as(inner), atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "model, checkpoint, message",
    [
        ("flownet-2", None, r"flow\.model: .*flownet-2.*flownet2"),
        ("DIS", None, r"flow\.model: .*Did you mean dis"),
        ("flownet2", None, r"flow\.checkpoint: flownet2 needs trained weights.*things"),
        ("flownet2", "thing", r"flow\.checkpoint: thing: no such checkpoint.*things"),
        ("raft_small", __file__, r"flow\.checkpoint: .*does not load into raft_small"),
        ("dis", "things", r"flow\.checkpoint: dis has no weights"),
        ("shipped", "things", r"flow\.checkpoint: things: no such checkpoint"),
        ("shipped", str(shipped("saliency")), r"flow\.checkpoint: .*holds saliency weights"),
    ],
)
def test_a_bad_choice_names_its_key(model, checkpoint, message):
    with pytest.raises(InputError, match=message):
        load_flow(FlowParams(model=model, checkpoint=checkpoint))


def test_a_failed_download_says_what_to_fetch(monkeypatch):
    def offline(*args, **kwargs):
        raise URLError("no route")

    monkeypatch.setattr(torch.hub, "load_state_dict_from_url", offline)
    with pytest.raises(InputError, match=r"flow\.checkpoint: .*no route.*Download https://"):
        load_flow(FlowParams(model="raft_small", checkpoint="things"))


def test_a_ptlflow_model_gets_its_checkpoint_and_bgr_pictures(tmp_path):
    import ptlflow

    torch.manual_seed(0)
    model = ptlflow.get_model("raft_small").eval()
    torch.save({"state_dict": model.state_dict()}, path := tmp_path / "mine.ckpt")
    flow = load_flow(FlowParams(model="raft_small", checkpoint=str(path)))
    first, second = moved(2, 1, (136, 128))
    bgr = torch.tensor(np.stack([first, second], 1)).permute(0, 1, 4, 2, 3).flip(2) / 255
    with torch.no_grad():
        expected = model({"images": bgr})["flows"][:, 0].permute(0, 2, 3, 1)
    np.testing.assert_allclose(flow(first, second), expected, atol=0.05)
    assert flow(*moved(2, 1, (50, 21))).shape == (1, 21, 50, 2)
