from itertools import pairwise

import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from filmgrammar.errors import InputError
from filmgrammar.network.build import build_network
from filmgrammar.network.checkpoint import save_model
from filmgrammar.training.start import starting_network
from made_studies import small_params


def blueprint(**model):
    return small_params(model=model).blueprint("movement")


def kinetics_c3d(width=4, *, norm=True):
    """The usual C3D, narrowed: an RGB stem, more layers than ours, and 400 classes."""
    widths, layers = [3, *(width * factor for factor in (1, 2, 4, 4, 8, 8))], []
    for before, after in pairwise(widths):
        layers += [
            nn.Conv3d(before, after, 3),
            nn.BatchNorm3d(after) if norm else nn.ReLU(),
            nn.ReLU(),
        ]
    network = nn.ModuleDict({"features": nn.Sequential(*layers), "fc": nn.Linear(widths[-1], 400)})
    return {name: torch.rand(tensor.shape) for name, tensor in network.state_dict().items()}


@pytest.mark.parametrize("name", ["c3d.pt", "c3d.safetensors"])
@pytest.mark.parametrize("norm", [True, False])
def test_a_backbone_with_other_names_a_stem_and_a_head(tmp_path, name, norm):
    state = kinetics_c3d(norm=norm)
    (torch.save if name.endswith(".pt") else save_file)(state, tmp_path / name)
    start = starting_network(blueprint(), str(tmp_path / name))
    for (convolution, scaling), at in zip(start.network.receiver().blocks, (3, 6, 9), strict=True):
        assert convolution.weight.equal(state[f"features.{at}.weight"])
        mean = state[f"features.{at + 1}.running_mean"] if norm else torch.zeros(len(scaling.bias))
        assert scaling.running_mean.equal(mean)
    _, loaded, new, unused = start.report.splitlines()
    assert "features.3 as blocks.0.0" in loaded
    assert new.endswith("none" if norm else "blocks.0.1, blocks.1.1, blocks.2.1")
    assert all(f" {name}" in unused for name in ("features.0,", "fc,", "features.3.bias"))


def test_names_tell_apart_layers_of_one_shape_whatever_their_order(tmp_path):
    trained = build_network(blueprint(backbone="r3d")).receiver().state_dict()
    state = {f"module.backbone.{name}": trained[name] + 1 for name in reversed(trained)}
    torch.save({"state_dict": state, "epoch": 9}, tmp_path / "r3d.ckpt")
    start = starting_network(blueprint(backbone="r3d", depth=4), str(tmp_path / "r3d.ckpt"))
    found = start.network.receiver().state_dict()
    assert all(found[name].equal(tensor + 1) for name, tensor in trained.items())
    assert "by name" in start.report
    assert "new in the backbone: blocks.3." in start.report


@pytest.mark.parametrize(
    ("state", "model", "words"),
    [
        (kinetics_c3d(5), {}, "no layer of .* 10x5x3x3x3.* 8x4x3x3x3.* model.width"),
        (kinetics_c3d(), {"movement": {"modalities": [], "branches": ["camera"]}}, "are none"),
        (kinetics_c3d() | {"features.3.weight": torch.ones(8, 4, 3, 3, 3) / 0}, {}, "not finite"),
        ([1, 2], {}, "holds no state dict"),
    ],
)
def test_a_checkpoint_that_gives_nothing_sound_is_refused(tmp_path, state, model, words):
    torch.save(state, tmp_path / "c3d.pt")
    with pytest.raises(InputError, match=words):
        starting_network(blueprint(**model), str(tmp_path / "c3d.pt"))


def test_a_baseline_starts_only_from_its_own_kind(tmp_path):
    plan = blueprint(architecture="ro_textcnn")
    save_model(tmp_path / "movement.safetensors", trained := build_network(plan), {})
    start = starting_network(plan, str(tmp_path))
    torch.testing.assert_close(start.network.state_dict(), trained.state_dict())
    with pytest.raises(InputError, match="architecture set to lwsrnet"):
        starting_network(plan, "shipped")
