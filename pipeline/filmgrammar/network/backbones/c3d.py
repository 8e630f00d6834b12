"""C3D, the paper's choice: one 3D convolution a block."""

from torch import nn

from filmgrammar.network.wsfe import WSFE


def convolution(before: int, after: int) -> nn.Module:
    return nn.Sequential(nn.Conv3d(before, after, 3, padding=1, bias=False), nn.BatchNorm3d(after))


def build(channels: int, depth: int) -> WSFE:
    return WSFE(convolution, channels=channels, depth=depth)
