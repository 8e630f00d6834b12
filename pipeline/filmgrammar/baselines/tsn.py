"""TSN-ResNet50: a network for frames and one for flow, each averaged over the segments."""

from collections.abc import Mapping

from torch import Tensor, nn

from filmgrammar.baselines.resnet import WIDTHS, ResNet50, classifier
from filmgrammar.baselines.streams import consensus, flow_pictures, frame_pictures
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint


class Stream(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        model = blueprint.model
        self.count = model.sampled_frames
        self.backbone = ResNet50(model.frozen_stages)
        self.head = classifier(WIDTHS[-1], len(blueprint.classes), model.dropout)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head(consensus(self.backbone(pictures).mean(dim=(2, 3)), self.count))


class TSN(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.count = blueprint.model.sampled_frames
        self.frame, self.flow = Stream(blueprint), Stream(blueprint)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        seen = self.frame(frame_pictures(inputs["frame"], self.count))
        return seen + self.flow(flow_pictures(inputs["flow"], self.count))
