"""The scale model's head: the encoder's own guess, averaged over the shot and calibrated.

A head fitted to a few hundred shots learns each film's quirks, and does worse on another film
than that guess does. So the films set the temperature and nothing else.
"""

import torch
from torch import Tensor

from filmgrammar.classes import SCALES
from filmgrammar.modalities.dinov2 import POOLED
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.params.model import ModelParams, TaskParts

BLUEPRINT = Blueprint(
    task="scale",
    classes=SCALES,
    model=ModelParams(scale=TaskParts(modalities=(), branches=("scale",))),
)


def guessing_network() -> LWSRNet:
    """Passes the guess through both layers unchanged, since relu(x) - relu(-x) is x.

    It is spread over all hidden units, so that dropout and fine-tuning work as usual.
    """
    network = LWSRNet(BLUEPRINT).eval()
    spread = torch.randn(BLUEPRINT.model.hidden // 2, len(SCALES)) / len(SCALES)
    gather = torch.linalg.pinv(spread)
    weights = {name: torch.zeros_like(tensor) for name, tensor in network.named_parameters()}
    weights["first.scale.weight"][:, POOLED:] = torch.cat([spread, -spread])
    weights["second.2.weight"] = torch.cat([gather, -gather], dim=1)
    network.load_state_dict(network.state_dict() | weights)
    return network


def calibrated_network(features: Tensor, labels: Tensor, seed: int) -> LWSRNet:
    torch.manual_seed(seed)
    network = guessing_network()
    with torch.no_grad():
        network.temperature.fill_(fit_temperature(network({"features": features}), labels))
    return network
