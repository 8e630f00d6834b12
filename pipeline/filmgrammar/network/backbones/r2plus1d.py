"""R(2+1)D: residual blocks whose convolutions take space, then time."""

from functools import partial

from torch import nn

from filmgrammar.network.wsfe import WSFE, Residual


def convolution(before: int, after: int) -> nn.Module:
    """With as many parameters as a full 3D one."""
    middle = 27 * before * after // (9 * before + 3 * after)
    return nn.Sequential(
        nn.Conv3d(before, middle, (1, 3, 3), padding=(0, 1, 1), bias=False),
        nn.BatchNorm3d(middle),
        nn.ReLU(),
        nn.Conv3d(middle, after, (3, 1, 1), padding=(1, 0, 0), bias=False),
        nn.BatchNorm3d(after),
    )


def build(channels: int, depth: int) -> WSFE:
    return WSFE(partial(Residual, convolution), channels=channels, depth=depth)
