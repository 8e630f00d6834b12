"""The scale model's head: the encoder's first guess, plus a small linear correction.

A few hundred shots from ten films teach a free head each film's quirks, and it then does worse on
another film than the first guess does. So the correction is held close to zero.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from filmgrammar.classes import SCALES
from filmgrammar.modalities.dinov2 import POOLED
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.params.model import ModelParams, TaskParts
from filmgrammar.params.section import Section
from recipes.features.pictures import HELD_OUT

BLUEPRINT = Blueprint(
    task="scale",
    classes=SCALES,
    model=ModelParams(scale=TaskParts(modalities=(), branches=("scale",))),
)


class Settings(Section):
    seed: int
    weight_penalty: float
    bias_penalty: float
    still_weight: float


@dataclass(frozen=True)
class Shots:
    vectors: Tensor  # as they leave the Scale Branch
    labels: Tensor
    groups: np.ndarray  # a film's name, or naazanin

    def __getitem__(self, chosen: np.ndarray) -> "Shots":
        return Shots(self.vectors[chosen], self.labels[chosen], self.groups[chosen])


def fit_linear(shots: Shots, settings: Settings) -> tuple[Tensor, Tensor]:
    """The weight and bias that turn the branch's vector into logits."""
    classes = len(SCALES)
    correction = torch.zeros(classes, POOLED, requires_grad=True)
    bias = torch.zeros(classes, requires_grad=True)
    trust = torch.ones((), requires_grad=True)
    shares = torch.tensor(np.where(shots.groups == HELD_OUT, settings.still_weight, 1)).float()
    optimizer = torch.optim.LBFGS([correction, bias, trust], line_search_fn="strong_wolfe")

    def weight() -> Tensor:
        return torch.cat([correction, trust * torch.eye(classes)], dim=1)

    def loss() -> Tensor:
        optimizer.zero_grad()
        losses = cross_entropy(shots.vectors @ weight().T + bias, shots.labels, reduction="none")
        total = losses @ shares / shares.sum()
        total += settings.weight_penalty * correction.square().sum()
        total += settings.bias_penalty * bias.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return weight().detach(), bias.detach()


def held_out_temperature(shots: Shots, settings: Settings) -> float:
    """Fitted on each film's logits from a head that did not learn from that film."""
    logits, labels = [], []
    for film in np.setdiff1d(shots.groups, [HELD_OUT]):
        weight, bias = fit_linear(shots[shots.groups != film], settings)
        held = shots[shots.groups == film]
        logits.append(held.vectors @ weight.T + bias)
        labels.append(held.labels)
    return fit_temperature(torch.cat(logits), torch.cat(labels))


def as_network(weight: Tensor, bias: Tensor) -> LWSRNet:
    """The same function in LWSRNet's two layers, since relu(x) - relu(-x) is x.

    The logits are spread over all hidden units, so that dropout and fine-tuning work as usual.
    """
    network = LWSRNet(BLUEPRINT).eval()
    spread = torch.randn(BLUEPRINT.model.hidden // 2, len(SCALES)) / len(SCALES)
    gather = torch.linalg.pinv(spread)
    weights = {
        "first.scale.weight": torch.cat([spread, -spread]) @ weight,
        "first.scale.bias": torch.zeros(BLUEPRINT.model.hidden),
        "second.2.weight": torch.cat([gather, -gather], dim=1),
        "second.2.bias": bias,
    }
    network.load_state_dict(network.state_dict() | weights)
    return network


def fit_network(shots: Shots, settings: Settings) -> LWSRNet:
    torch.manual_seed(settings.seed)
    network = as_network(*fit_linear(shots, settings))
    network.temperature.fill_(held_out_temperature(shots, settings))
    return network
