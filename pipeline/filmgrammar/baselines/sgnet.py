"""SGNet: a stream that sees only the subject, or only the background, guides the whole picture's.

The subject guides scale and the background guides movement. The subject map is the saliency map.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from filmgrammar.baselines.resnet import WIDTHS, ResNet50, classifier
from filmgrammar.baselines.streams import consensus, flow_pictures, frame_pictures
from filmgrammar.baselines.tsn import Stream
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint

LINKED_STAGES = 3


class SGNet(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        model, classes = blueprint.model, len(blueprint.classes)
        self.count, self.of_movement = model.sampled_frames, blueprint.task == "movement"
        self.whole, self.guide = ResNet50(model.frozen_stages), ResNet50(model.frozen_stages)
        self.links = nn.ModuleList(map(_link, WIDTHS[model.frozen_stages : LINKED_STAGES]))
        self.head = classifier(2 * WIDTHS[-1], classes, model.dropout)
        self.flow = Stream(blueprint)
        if self.of_movement:
            self.variance = nn.Sequential(
                nn.Linear(self.count**2, 64), nn.ReLU(), nn.Linear(64, classes)
            )

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        mask = 1 - inputs["saliency"] if self.of_movement else inputs["saliency"]
        whole = self.whole.early(frame_pictures(inputs["frame"], self.count))
        guide = self.guide.early(frame_pictures(inputs["frame"] * mask, self.count))
        for index, stage in enumerate(self.whole.learning):
            whole, guide = stage(whole), self.guide.learning[index](guide)
            if index < len(self.links):
                whole = whole + self.links[index](guide)
        pooled = torch.cat([whole, guide], dim=1).mean(dim=(2, 3))
        logits = self.head(consensus(pooled, self.count))
        if self.of_movement:
            logits = logits + self.variance(self._variance_map(guide))
        return logits + self.flow(flow_pictures(inputs["flow"], self.count))

    def _variance_map(self, maps: Tensor) -> Tensor:
        """How alike the background is in each two frames."""
        frames = normalize(maps.flatten(1), dim=1).unflatten(0, (-1, self.count))
        return (frames @ frames.transpose(1, 2)).flatten(1)


def _link(width: int) -> nn.Module:
    """Silent at first, so that the whole picture's stream starts as ImageNet left it."""
    link = nn.Conv2d(width, width, 1, bias=False)
    nn.init.zeros_(link.weight)
    return link
