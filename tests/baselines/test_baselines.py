import numpy as np
import pytest
import torch
from safetensors import safe_open
from sklearn.svm import SVC
from torchvision.models.video import r3d_18

from filmgrammar.baselines import resnet
from filmgrammar.baselines.histograms import polar_histogram, regions
from filmgrammar.baselines.registry import BASELINES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.build import build_network
from filmgrammar.network.checkpoint import load_model, save_model
from filmgrammar.network.inputs import CHANNELS, SLOW
from filmgrammar.params.model import ModelParams

MOVES = ("static", "push", "pull", "pan", "tilt")


def network(architecture, task="movement", **model):
    torch.manual_seed(0)
    model = ModelParams(architecture=architecture, sampled_frames=2, **model)
    return build_network(Blueprint(task=task, classes=MOVES, model=model))


def clips(names, shots=2):
    return {name: torch.rand(shots, CHANNELS[name], 4, 36, 64) for name in names}


def moving_shots(count, seed):
    """Noisy flow of each of MOVES in turn, as the loader gives it."""
    rng = np.random.default_rng(seed)
    down, across = np.meshgrid(np.linspace(-1, 1, 18), np.linspace(-1, 1, 32), indexing="ij")
    one, none = np.ones_like(down), np.zeros_like(down)
    fields = np.array([(none, none), (across, down), (-across, -down), (one, none), (none, one)])
    target = np.arange(count) % len(MOVES)
    flow = fields[target][:, :, None] * rng.uniform(0.05, 0.2, (count, 1, 1, 1, 1))
    flow = flow + rng.normal(0, 0.003, (count, 2, 4, 18, 32))
    return {"flow": torch.tensor(np.arcsinh(flow / SLOW) / 2).float()}, torch.tensor(target)


@pytest.mark.parametrize("name", ["tsn", "i3d", "r3d", "sgnet", "vh_pooling", "ro_textcnn"])
def test_every_weight_learns_from_the_listed_inputs_and_survives_a_file(name, tmp_path):
    model = network(name, frozen_stages=5)
    inputs = clips(BASELINES[name].reads)
    model(inputs).square().sum().backward()
    assert all(weights.grad.any() for weights in model.parameters())

    save_model(tmp_path / "model.safetensors", model, {})
    loaded, _ = load_model(tmp_path / "model.safetensors", "movement")
    assert torch.equal(loaded.probabilities(inputs), model.eval().probabilities(inputs))
    assert (tmp_path / "model.safetensors").stat().st_size < 5e6  # no frozen weights


def test_sgnet_starts_the_same_whatever_is_frozen_and_learns_its_links():
    inputs = clips(BASELINES["sgnet"].reads, shots=1)
    tuned, frozen = (network("sgnet", "scale", frozen_stages=count).eval() for count in (0, 5))
    for head in ("head", "flow.head"):
        tuned.get_submodule(head).load_state_dict(frozen.get_submodule(head).state_dict())
    logits = tuned(inputs)
    assert torch.allclose(logits, frozen(inputs), atol=1e-3)
    logits.sum().backward()
    assert [link.weight.grad.any().item() for link in tuned.links] == [True] * 3


@pytest.mark.parametrize("frozen", [0, 2, 5])
def test_inflated_resnet_sees_in_a_still_clip_what_imagenets_sees_in_the_picture(frozen):
    picture = torch.rand(1, 3, 32, 48)
    flat = resnet.frozen_stages(5, False)(picture)
    deep = resnet.ResNet50(frozen, clips=True).eval()(picture[:, :, None].repeat(1, 1, 8, 1, 1))
    assert deep.shape == (1, 2048, 2, 1, 2) and flat.any()
    assert torch.allclose(deep, flat[:, :, None], atol=1e-3)


def test_a_frozen_output_is_the_same_whether_kept_or_made_and_in_any_company(tmp_path, monkeypatch):
    frozen, pictures = resnet.frozen_stages(5, False), torch.rand(6, 3, 32, 48)
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path / "one"))
    together = frozen(pictures)
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path / "other"))
    assert torch.equal(torch.cat([frozen(picture[None]) for picture in pictures]), together)
    monkeypatch.setattr(frozen, "stages", torch.nn.Identity())
    assert torch.equal(frozen(pictures), together)


def test_r3d_at_full_width_is_torchvisions():
    with torch.device("meta"):
        ours, theirs = network("r3d", width=64), r3d_18(num_classes=len(MOVES))
    assert [w.shape for w in ours.parameters()] == [w.shape for w in theirs.parameters()]


def test_polar_histogram_counts_by_direction_and_speed_and_leaves_out_the_still():
    vectors = torch.tensor([0, 2 - 0.1j, 2 + 0.1j, 5j, -2])
    assert (5 * polar_histogram(vectors, 4, (1, 3))).tolist() == [[2, 0, 1, 0], [0, 1, 0, 0]]


def test_regions_run_row_by_row():
    assert regions(torch.arange(10).view(2, 5), 2).tolist() == [[0, 1], [2, 3], [5, 6], [7, 8]]


@pytest.mark.parametrize("name", ["camhid", "2dmh"])
def test_motion_descriptors_tell_the_moves_apart_and_are_saved_as_arrays(name, tmp_path):
    model = network(name)
    model.solve([moving_shots(30, seed=0)], [moving_shots(10, seed=1)])
    save_model(tmp_path / "svm.safetensors", model, {})
    loaded, _ = load_model(tmp_path / "svm.safetensors", "movement")
    inputs, target = moving_shots(20, seed=2)
    assert loaded(inputs).argmax(dim=1).tolist() == target.tolist()
    with safe_open(tmp_path / "svm.safetensors", "numpy") as file:
        assert set(file.keys()) == {"support", "weights", "bias", "gamma", "temperature"}


def test_ro_textcnn_learns_the_moves():
    model, (inputs, target) = network("ro_textcnn"), moving_shots(20, seed=0)
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(20):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(inputs), target).backward()
        optimizer.step()
    inputs, target = moving_shots(10, seed=1)
    assert model.eval()(inputs).argmax(dim=1).tolist() == target.tolist()


def test_dcr_is_the_share_of_the_commonest_colour():
    frames = torch.zeros(1, 3, 2, 9, 9)
    frames[:, 1, :, 3:], frames[:, 2, :, :3] = 0.8, 0.9  # a pitch under the sky
    shares = network("dcr").describe({"frame": frames})[0]
    assert shares.tolist() == pytest.approx([0] * 3 + [1] * 6 + [2 / 3] + [0] * 10)


def test_the_arrays_score_as_scikit_learn_does_and_never_answer_an_unseen_class():
    torch.manual_seed(0)
    model, seen, unseen = network("dcr"), torch.randn(40, 3), torch.randn(9, 3)
    labels = seen.argmax(dim=1)
    model.fit(seen, labels, 10, 0.5)
    scores = model.scores(unseen)
    theirs = SVC(C=10, gamma=0.5).fit(seen, labels == 1).decision_function(unseen)
    assert scores[:, 1].tolist() == pytest.approx(theirs, abs=1e-4)
    assert scores.argmax(dim=1).max() < 3

    model.fit(seen, torch.full((40,), 4), 10, 0.5)
    assert model.scores(unseen).argmax(dim=1).tolist() == [4] * 9


def test_dcr_takes_no_padding_for_a_colour():
    dcr = network("dcr")
    wide = torch.rand(2, 3, 2, 12, 30, generator=torch.Generator().manual_seed(0))
    padded = torch.nn.functional.pad(wide, (0, 0, 3, 3))
    torch.testing.assert_close(dcr.describe({"frame": padded}), dcr.describe({"frame": wide}))
