"""R3D: torchvision's 18-layer 3D ResNet. `model.width` narrows it as it narrows LWSRNet."""

from collections.abc import Mapping

from torch import Tensor, nn
from torchvision.models.video.resnet import BasicBlock, Conv3DSimple

from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint


class R3D(Network):
    """At width 64 this is `r3d_18`, whose own widths cannot be set."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        width = blueprint.model.width
        self.layers = nn.Sequential(
            nn.Conv3d(3, width, (3, 7, 7), (1, 2, 2), (1, 3, 3), bias=False),
            nn.BatchNorm3d(width),
            nn.ReLU(),
            *(BasicBlock(width, width, Conv3DSimple) for _ in range(2)),
            *(_halving_stage(width * factor) for factor in (1, 2, 4)),
            nn.AdaptiveAvgPool3d(1),
            nn.Flatten(),
            nn.Linear(8 * width, len(blueprint.classes)),
        )

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.layers(inputs["frame"])


def _halving_stage(before: int) -> nn.Module:
    after = 2 * before
    shortcut = nn.Sequential(nn.Conv3d(before, after, 1, 2, bias=False), nn.BatchNorm3d(after))
    return nn.Sequential(
        BasicBlock(before, after, Conv3DSimple, 2, shortcut), BasicBlock(after, after, Conv3DSimple)
    )
