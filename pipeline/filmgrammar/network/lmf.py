"""The Linear Modalities Fusion module."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn


class SqueezeExcitation(nn.Module):
    def __init__(self, channels: int, reduction: int = 4) -> None:
        super().__init__()
        narrow = max(1, channels // reduction)
        self.gate = nn.Sequential(
            nn.Linear(channels, narrow), nn.ReLU(), nn.Linear(narrow, channels), nn.Sigmoid()
        )

    def forward(self, clip: Tensor) -> Tensor:
        return clip * self.gate(clip.mean(dim=(2, 3, 4)))[..., None, None, None]


class LMF(nn.Module):
    """Fuses any number of (B, C, N, H, W) modalities into (B, width, N, H/2, W/2)."""

    def __init__(self, channels: Mapping[str, int], width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleDict(
            {
                name: nn.Sequential(
                    nn.Conv3d(count, width, (1, 7, 7), (1, 2, 2), (0, 3, 3), bias=False),
                    nn.BatchNorm3d(width),
                )
                for name, count in channels.items()
            }
        )
        self.width = width
        self.excitation = SqueezeExcitation(width)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        joined = torch.cat([layer(inputs[name]) for name, layer in self.projections.items()], dim=1)
        # The channels are a multiple of the width, so adaptive pooling is a mean over neighbours.
        # Taking it in the last place keeps a channels-last clip so.
        pooled = joined.movedim(1, -1).unflatten(-1, (self.width, -1)).mean(dim=-1)
        return self.excitation(pooled.movedim(-1, 1))
