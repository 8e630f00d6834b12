"""DINOv2-small, cut to ten blocks and adapted to see how a picture is framed."""

from collections.abc import Mapping

import cv2
import numpy as np
import torch
from timm.models.vision_transformer import VisionTransformer
from torch import Tensor, nn

from filmgrammar.classes import SCALES
from filmgrammar.modalities.pretrained import DINOV2, read_pretrained
from filmgrammar.modalities.tensors import standardized

BLOCKS = 10  # of twelve: the last two add nothing to framing
WIDTH = 384
POOLED = 2 * WIDTH  # the class token and the mean patch
SIZE = POOLED + len(SCALES)

PATCH = 14
ROWS = 9  # scale is judged against the frame's height, so a head of one scale has one size
MOST_COLUMNS = 27  # beyond 3:1 there are fewer rows instead
MOST_GAIN = 3.0


def grid_of(height: int, width: int) -> tuple[int, int]:
    """Rows and columns of patches for a picture of these proportions."""
    patch = max(height / ROWS, width / MOST_COLUMNS)
    return max(1, round(height / patch)), max(1, round(width / patch))


def prepared(rgb: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
    """Grey, from 0 to 1, and brightened if dark: colour and exposure say nothing of scale."""
    rows, columns = grid
    grey: np.ndarray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) / 255
    filtering = cv2.INTER_AREA if len(grey) >= rows * PATCH else cv2.INTER_LINEAR
    grey = cv2.resize(grey, (columns * PATCH, rows * PATCH), interpolation=filtering)
    gain = 0.9 / np.clip(np.quantile(grey, 0.99), 0.9 / MOST_GAIN, 0.9)
    return np.minimum(grey * np.float32(gain), 1)


class FramingNetwork(nn.Module):
    """Prepared pictures (B, H, W) to standardised pooled tokens, then a first guess at the scale.

    It is built with DINOv2's own weights, and `adapt` adds what pretraining learnt.
    """

    def __init__(self) -> None:
        super().__init__()
        with torch.device("meta"):
            self.encoder = VisionTransformer(
                img_size=518,
                patch_size=PATCH,
                embed_dim=WIDTH,
                depth=BLOCKS,
                num_heads=6,
                init_values=1.0,
                num_classes=0,
                dynamic_img_size=True,
                weight_init="skip",
            )
        weights = read_pretrained(DINOV2)
        kept = {name: weights[name] for name in self.encoder.state_dict()}
        self.encoder.load_state_dict(kept, assign=True)
        self.norm = nn.BatchNorm1d(POOLED, affine=False, momentum=0.02)
        self.guess = nn.Linear(POOLED, len(SCALES))

    def adapt(self, learnt: Mapping[str, Tensor]) -> None:
        """`<layer>.up` times `<layer>.down` is added to a layer's weight. The rest replaces."""
        weights = self.state_dict()
        for name, tensor in learnt.items():
            layer, _, part = name.rpartition(".")
            if part == "up":
                change = tensor.float() @ learnt[f"{layer}.down"].float()
                weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + change
            elif part != "down":
                weights[name] = tensor
        self.load_state_dict(weights)

    def pooled(self, grey: Tensor) -> Tensor:
        tokens = self.encoder.forward_features(standardized(grey[:, None])).float()
        return torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1)

    def forward(self, grey: Tensor) -> Tensor:
        pooled = self.norm(self.pooled(grey))
        return torch.cat([pooled, self.guess(pooled).softmax(dim=1)], dim=1)
