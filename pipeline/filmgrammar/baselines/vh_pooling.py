"""VH-Pooling: ResNet50's maps pooled into upright and level strips, whatever their proportions."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from filmgrammar.baselines.resnet import WIDTHS, ResNet50, classifier
from filmgrammar.baselines.streams import consensus, frame_pictures
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint

STRIPS = 3  # each way


class VHPooling(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        model = blueprint.model
        self.count = model.sampled_frames
        self.backbone = ResNet50(model.frozen_stages)
        self.head = classifier(2 * STRIPS * WIDTHS[-1], len(blueprint.classes), model.dropout)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        maps = self.backbone(frame_pictures(inputs["frame"], self.count))
        strips = [adaptive_avg_pool2d(maps, grid).flatten(1) for grid in ((STRIPS, 1), (1, STRIPS))]
        return self.head(consensus(torch.cat(strips, dim=1), self.count))
