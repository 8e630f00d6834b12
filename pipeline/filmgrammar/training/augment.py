"""Mirroring shots and playing them backward, with their labels kept true.

The loader only draws the lots. The pixels are turned here, a batch at a time, on the device that
trains.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.camera.measures import REVERSES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.inputs import VECTORS

BACKWARD = {"push": "pull", "pull": "push"}
UNDIRECTED = {*MOVEMENTS, "motion"}  # a team's own class, such as "pan left", might not survive


def backward_classes(classes: Sequence[str]) -> list[int] | None:
    """What each class becomes when played backward, if all of them become one."""
    names = [name.lower() for name in classes]
    opposites = [BACKWARD.get(name, name) for name in names]
    return [names.index(name) for name in opposites] if set(opposites) == set(names) else None


class Augmentation(nn.Module):
    becomes: Tensor
    camera_signs: Tensor
    flow_signs: Tensor

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        names = {name.lower() for name in blueprint.classes}
        becomes = backward_classes(blueprint.classes)
        self.mirrors = blueprint.task != "movement" or names <= UNDIRECTED
        self.reverses = self.mirrors and becomes is not None
        self.register_buffer("becomes", torch.tensor(becomes or [0]))
        self.register_buffer("camera_signs", torch.where(torch.tensor(REVERSES), -1, 1))
        self.register_buffer("flow_signs", torch.tensor([-1, 1]))

    def forward(
        self, packed: Mapping[str, Tensor], target: Tensor, lots: Tensor
    ) -> tuple[dict[str, Tensor], Tensor]:
        """Clips are (B, N, H, W, C). `lots` is (B, 2): whether to mirror, and to reverse."""
        inputs, (mirror, reverse) = dict(packed), lots.T
        for name, values in packed.items():
            if self.mirrors and name not in VECTORS:
                turned = values.flip(3) * self.flow_signs if name == "flow" else values.flip(3)
                values = _chosen(mirror, turned, values)
            if self.reverses and name not in VECTORS:
                values = _chosen(reverse, (-values if name == "flow" else values).flip(1), values)
            if self.reverses and name == "camera":
                values = _chosen(reverse, values * self.camera_signs, values)
            inputs[name] = values
        return inputs, _chosen(reverse, self.becomes[target], target) if self.reverses else target


def _chosen(lots: Tensor, changed: Tensor, same: Tensor) -> Tensor:
    return torch.where(lots.view(-1, *[1] * (same.ndim - 1)), changed, same)
