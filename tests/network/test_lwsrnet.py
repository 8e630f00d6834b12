import math

import numpy as np
import pytest
import torch

import scenery
from filmgrammar.classes import CLASSES, MOVEMENTS
from filmgrammar.errors import InputError
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.modalities.features import feature_size
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.network.checkpoint import load_model, save_model
from filmgrammar.network.inputs import CHANNELS, shot_inputs
from filmgrammar.network.lmf import LMF
from filmgrammar.network.losses import FocalLoss
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.params.features import FeaturesParams
from filmgrammar.training.start import starting_network
from filmgrammar.weightfile import SHIPPED


def blueprint(task="movement", **model):
    return Blueprint(task=task, classes=CLASSES[task], model=model)


def batch(size=2):
    torch.manual_seed(0)
    clips = {name: torch.rand(size, channels, 8, 36, 64) for name, channels in CHANNELS.items()}
    features = torch.rand(size, 3, feature_size(FeaturesParams()))
    return {**clips, "camera": torch.rand(size, len(MEASURES)), "features": features}


@pytest.mark.parametrize("backbone", ["c3d", "r3d", "r2plus1d"])
@pytest.mark.parametrize(("task", "depth"), [("scale", 2), ("movement", 3), ("movement", 5)])
def test_the_answer_depends_on_each_named_input_and_no_other(task, depth, backbone):
    network = LWSRNet(blueprint(task, depth=depth, backbone=backbone)).eval()
    inputs = {name: tensor.requires_grad_() for name, tensor in batch().items()}
    logits = network(inputs)
    logits.sum().backward()
    assert logits.shape == (2, len(CLASSES[task]))
    assert len(network.parts["trunk"].wsfe.blocks) == depth
    used = {
        name for name, tensor in inputs.items() if tensor.grad is not None and tensor.grad.any()
    }
    assert used == network.blueprint.reads


def test_at_the_papers_size_the_backbone_gives_its_2048_vector():
    assert LWSRNet(blueprint(width=64)).parts["trunk"].width == 2048


def test_the_lmf_pools_its_joined_channels_adaptively():
    lmf = LMF(CHANNELS, width=6)
    clips = {name: torch.rand(2, count, 2, 8, 8) for name, count in CHANNELS.items()}
    joined = torch.cat([lmf.projections[name](clip) for name, clip in clips.items()], dim=1)
    pooled = torch.nn.functional.adaptive_avg_pool1d(joined.flatten(2).mT, 6).mT
    torch.testing.assert_close(lmf(clips), lmf.excitation(pooled.unflatten(2, (2, 4, 4))))


def test_focal_loss_weighs_static_and_the_rest_as_the_paper_does():
    loss, even = FocalLoss(MOVEMENTS, static_alpha=0.3, gamma=2), torch.zeros(1, 8)
    plain = (7 / 8) ** 2 * math.log(8)
    assert loss(even, torch.tensor([0])) == pytest.approx(0.3 * plain)
    assert loss(even, torch.tensor([4])) == pytest.approx(0.1 * plain)


def test_the_temperature_undoes_overconfidence():
    torch.manual_seed(0)
    logits = torch.randn(4000, 6) * 2
    target = torch.multinomial(logits.softmax(dim=1), 1)[:, 0]
    assert fit_temperature(logits * 3, target) == pytest.approx(3, rel=0.1)


def test_a_checkpoint_brings_back_its_params_classes_and_answers(tmp_path):
    network = LWSRNet(blueprint(depth=4)).eval()
    network.temperature.fill_(2)
    save_model(tmp_path / "m.safetensors", network, {"epoch": 7})
    loaded, card = load_model(tmp_path / "m.safetensors", "movement")
    assert (loaded.blueprint, card["epoch"], card["format_version"]) == (network.blueprint, 7, 1)
    assert torch.equal(loaded.probabilities(batch()), network.probabilities(batch()))
    with pytest.raises(InputError, match="holds movement weights"):
        load_model(tmp_path / "m.safetensors", "scale")


@pytest.mark.parametrize("task", ["scale", "movement"])
def test_fine_tuning_begins_with_the_shipped_answers_at_any_depth(task):
    start = starting_network(blueprint(task, depth=4), "shipped")
    shipped, _ = load_model(SHIPPED / f"{task}.safetensors", task)
    assert torch.allclose(start.network.eval()(batch()), shipped(batch()), atol=1e-5)
    assert len(start.learnt_from) == 10
    assert "head\n  new: trunk" in start.report


@pytest.mark.parametrize(
    ("init", "model", "words"),
    [
        ("shiped", {}, "train.init takes"),
        ("shipped", {"hidden": 64}, "model.hidden set to 256"),
        ("shipped", {"movement": {"modalities": ["flow"], "branches": []}}, "no part in common"),
    ],
)
def test_a_start_that_cannot_be_had_says_why(init, model, words):
    with pytest.raises(InputError, match=words):
        starting_network(blueprint(**model), init)


def test_evaluation_takes_each_segments_middle_and_training_any_candidate():
    record = scenery.record([np.full((320, 180, 3), 40 + 8 * i, np.uint8) for i in range(24)])
    plan = blueprint(movement={"modalities": ["frame"], "branches": []})

    def frames(rng):
        clip = shot_inputs(record, plan, rng)["frame"]
        assert (clip[0, 0, 18] > 0).sum() == 20  # a tall frame stays tall
        return ((clip[0, :, 18, 32] * 255 - 40) / 8).round().astype(int)

    assert frames(None).tolist() == list(range(1, 24, 3))
    drawn = np.array([frames(np.random.default_rng(seed)) for seed in range(20)])
    assert (drawn // 3 == np.arange(8)).all()
    assert set(drawn.ravel()) == set(range(24))


def test_the_shipped_scale_model_does_not_fit_another_encoder():
    plan = Blueprint(
        task="scale", classes=CLASSES["scale"], inputs={"features": {"encoder": "resnet50"}}
    )
    with pytest.raises(InputError, match="no part in common"):
        starting_network(plan, "shipped")
