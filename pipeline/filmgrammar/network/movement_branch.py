"""The Movement Branch: a shortcut from the frames to the head."""

from torch import nn


class MovementBranch(nn.Sequential):
    def __init__(self, channels: int) -> None:
        super().__init__(
            nn.Conv3d(3, channels, 3, stride=(1, 2, 2), padding=1),
            nn.ReLU(),
            nn.AdaptiveAvgPool3d(2),
            nn.Flatten(),
        )
        self.width = channels * 8
