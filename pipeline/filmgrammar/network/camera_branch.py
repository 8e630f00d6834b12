"""The Camera Branch: reads the measures of the camera's fitted path."""

from torch import nn

from filmgrammar.modalities.camera.measures import MEASURES


class CameraBranch(nn.Sequential):
    width = 192

    def __init__(self) -> None:
        super().__init__(nn.Linear(len(MEASURES), self.width), nn.GELU(), nn.Dropout(0.1))
