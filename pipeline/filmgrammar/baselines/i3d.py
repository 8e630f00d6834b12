"""I3D-ResNet50: ImageNet's ResNet50, inflated in time, on all N frames."""

from collections.abc import Mapping

from torch import Tensor

from filmgrammar.baselines.resnet import WIDTHS, ResNet50, classifier
from filmgrammar.modalities.tensors import standardized
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint


class I3D(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        model = blueprint.model
        self.backbone = ResNet50(model.frozen_stages, clips=True)
        self.head = classifier(WIDTHS[-1], len(blueprint.classes), model.dropout)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        clip = standardized(inputs["frame"].transpose(1, 2)).transpose(1, 2)
        return self.head(self.backbone(clip).mean(dim=(2, 3, 4)))
