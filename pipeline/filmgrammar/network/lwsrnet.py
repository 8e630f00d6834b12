"""LWSRNet, for one task."""

from collections.abc import Mapping
from importlib import import_module

import torch
from torch import Tensor, nn

from filmgrammar.network import backbones
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.camera_branch import CameraBranch
from filmgrammar.network.inputs import channels_of
from filmgrammar.network.lmf import LMF
from filmgrammar.network.movement_branch import MovementBranch
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.params.model import BRANCH_INPUTS


class Trunk(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        model = blueprint.model
        self.lmf = LMF(
            {name: channels_of(name) for name in blueprint.parts.modalities}, model.width
        )
        backbone = import_module(f"{backbones.__name__}.{model.backbone}")
        self.wsfe = backbone.build(model.width, model.depth)
        self.width = self.wsfe.width

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.wsfe(self.lmf(inputs))


class LWSRNet(Network):
    """The trunk and the branches each give a vector, and two fully connected layers read them.

    The first layer is kept as one matrix per part. That equals concatenating the vectors, and
    lets a part be added to a trained model without disturbing it.
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        model = blueprint.model
        parts: dict[str, Trunk | MovementBranch | ScaleBranch | CameraBranch] = {}
        if blueprint.parts.modalities:
            parts["trunk"] = Trunk(blueprint)
        if "movement" in blueprint.parts.branches:
            parts["movement"] = MovementBranch(model.width)
        if "scale" in blueprint.parts.branches:
            parts["scale"] = ScaleBranch(blueprint.inputs.features)
        if "camera" in blueprint.parts.branches:
            parts["camera"] = CameraBranch()
        self.parts = nn.ModuleDict(parts)
        self.first = nn.ModuleDict(
            {name: nn.Linear(part.width, model.hidden) for name, part in parts.items()}
        )
        self.second = nn.Sequential(
            nn.ReLU(), nn.Dropout(model.dropout), nn.Linear(model.hidden, len(blueprint.classes))
        )

    def receiver(self) -> nn.Module:
        return self.get_submodule("parts.trunk.wsfe") if "trunk" in self.parts else nn.Identity()

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """Logits, before the temperature."""
        hidden = [
            self.first[name](part(inputs if name == "trunk" else inputs[BRANCH_INPUTS[name]]))
            for name, part in self.parts.items()
        ]
        return self.second(torch.stack(hidden).sum(dim=0))
