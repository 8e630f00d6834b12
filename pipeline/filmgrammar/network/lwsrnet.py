"""LWSRNet, for one task."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.camera_branch import CameraBranch
from filmgrammar.network.inputs import CHANNELS
from filmgrammar.network.lmf import LMF
from filmgrammar.network.movement_branch import MovementBranch
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.network.wsfe import WSFE
from filmgrammar.params.model import BRANCH_INPUTS


class Trunk(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        model = blueprint.model
        self.lmf = LMF({name: CHANNELS[name] for name in blueprint.parts.modalities}, model.width)
        self.wsfe = WSFE(backbone=model.backbone, depth=model.depth, channels=model.width)
        self.width = self.wsfe.width

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.wsfe(self.lmf(inputs))


class LWSRNet(nn.Module):
    """The trunk and the branches each give a vector, and two fully connected layers read them.

    The first layer is kept as one matrix per part. That equals concatenating the vectors, and
    lets a part be added to a trained model without disturbing it.
    """

    temperature: Tensor

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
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
        self.register_buffer("temperature", torch.ones(()))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """Logits, before the temperature."""
        hidden = [
            self.first[name](part(inputs if name == "trunk" else inputs[BRANCH_INPUTS[name]]))
            for name, part in self.parts.items()
        ]
        return self.second(torch.stack(hidden).sum(dim=0))

    @torch.inference_mode()
    def probabilities(self, inputs: Mapping[str, Tensor]) -> Tensor:
        on_device = {name: batch.to(self.temperature.device) for name, batch in inputs.items()}
        return (self(on_device) / self.temperature).softmax(dim=1).cpu()
