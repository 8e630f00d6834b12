"""The Scale Branch's frozen encoder: a picture becomes one vector, whatever its proportions."""

from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from torch import Tensor, nn

from filmgrammar.device import best_device
from filmgrammar.frames.record import resized
from filmgrammar.modalities import dinov2
from filmgrammar.modalities.pretrained import RESNET50, read_pretrained
from filmgrammar.modalities.tensors import standardized
from filmgrammar.params.features import FeaturesParams
from filmgrammar.weightfile import load_weights, shipped

SIZES = {"dinov2": dinov2.SIZE, "resnet50": 256 + 512 + 1024 + 2048}
RESNET_SIDE = 288  # the long side: about the area of 224 x 224 for a 16:9 picture
AT_ONCE = 16


def feature_size(params: FeaturesParams) -> int:
    return SIZES[params.encoder]


class PyramidNetwork(nn.Module):
    """The paper's encoder: the four levels of ResNet50, each averaged over the picture."""

    def __init__(self) -> None:
        super().__init__()
        with torch.device("meta"):
            self.encoder: Any = timm.create_model("resnet50")
        self.encoder.load_state_dict(read_pretrained(RESNET50), assign=True)

    def forward(self, rgb: Tensor) -> Tensor:
        pictures = standardized(rgb.permute(0, 3, 1, 2) / 255)
        levels = self.encoder.forward_intermediates(pictures, indices=4, intermediates_only=True)
        return torch.cat([level.mean(dim=(2, 3)) for level in levels], dim=1)


class FeatureEncoder:
    """`framing` replaces the shipped adaptation of DINOv2, for the recipes that build on it."""

    def __init__(self, params: FeaturesParams, framing: Path | None = None) -> None:
        self.params, self.device = params, best_device()
        self.network: dinov2.FramingNetwork | PyramidNetwork
        if params.encoder == "dinov2":
            learnt, _ = load_weights(framing or shipped("features"), kind="features")
            self.network = dinov2.FramingNetwork()
            self.network.adapt({name: torch.from_numpy(array) for name, array in learnt.items()})
        else:
            self.network = PyramidNetwork()
        self.network.eval().to(self.device)

    @torch.inference_mode()
    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B, H, W, 3), without black bars, to float16 (B, feature_size)."""
        features = np.empty((len(pictures), feature_size(self.params)), np.float16)
        for start in range(0, len(pictures), AT_ONCE):
            batch = np.stack([self._prepared(rgb) for rgb in pictures[start : start + AT_ONCE]])
            found = self.network(torch.from_numpy(batch).to(self.device))
            features[start : start + AT_ONCE] = found.half().cpu().numpy()
        return features

    def _prepared(self, rgb: np.ndarray) -> np.ndarray:
        if self.params.encoder == "dinov2":
            return dinov2.prepared(rgb, dinov2.grid_of(*rgb.shape[:2]))
        return resized(rgb, RESNET_SIDE)
