"""The Scale Branch's frozen encoders, as torch modules."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from timm.models.vision_transformer import VisionTransformer
from torch import Tensor, nn

from filmgrammar.classes import SCALES
from filmgrammar.device import best_device
from filmgrammar.modalities import dinov2
from filmgrammar.modalities.pretrained import RESNET50, read_pretrained
from filmgrammar.modalities.tensors import as_tensors, standardized
from filmgrammar.params.features import FeaturesParams


class PyramidNetwork(nn.Module):
    """The paper's encoder: the four levels of ResNet50, each averaged over the picture."""

    def __init__(self) -> None:
        super().__init__()
        with torch.device("meta"):
            self.encoder: Any = timm.create_model("resnet50")
        self.encoder.load_state_dict(as_tensors(read_pretrained(RESNET50)), assign=True)

    def forward(self, rgb: Tensor) -> Tensor:
        pictures = standardized(rgb.permute(0, 3, 1, 2) / 255)
        levels = self.encoder.forward_intermediates(pictures, indices=4, intermediates_only=True)
        return torch.cat([level.mean(dim=(2, 3)) for level in levels], dim=1)


class FramingNetwork(nn.Module):
    """Prepared pictures (B, H, W) to standardised pooled tokens, then a first guess at the scale.

    `weights` are DINOv2's own, which leave the guess untrained, or adapted ones.
    """

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        with torch.device("meta"):
            self.encoder = VisionTransformer(
                img_size=dinov2.TRAINED_GRID * dinov2.PATCH,
                patch_size=dinov2.PATCH,
                embed_dim=dinov2.WIDTH,
                depth=dinov2.BLOCKS,
                num_heads=6,
                init_values=1.0,
                num_classes=0,
                dynamic_img_size=True,
                weight_init="skip",
            )
        self.norm = nn.BatchNorm1d(dinov2.POOLED, affine=False, momentum=0.02)
        self.guess = nn.Linear(dinov2.POOLED, len(SCALES))
        self.load_state_dict(self.state_dict() | as_tensors(weights), assign=True)

    def pooled(self, grey: Tensor) -> Tensor:
        tokens = self.encoder.forward_features(standardized(grey[:, None])).float()
        return torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1)

    def forward(self, grey: Tensor) -> Tensor:
        pooled = self.norm(self.pooled(grey))
        return torch.cat([pooled, self.guess(pooled).softmax(dim=1)], dim=1)


def torch_encoder(params: FeaturesParams, framing: Path | None = None) -> nn.Module:
    is_ours = params.encoder == "dinov2"
    network = FramingNetwork(dinov2.adapted_weights(framing)) if is_ours else PyramidNetwork()
    return network.eval().to(best_device())
