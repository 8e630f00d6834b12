"""R3D: residual blocks of two 3D convolutions."""

from functools import partial

from filmgrammar.network.backbones.c3d import convolution
from filmgrammar.network.wsfe import WSFE, Residual


def build(channels: int, depth: int) -> WSFE:
    return WSFE(partial(Residual, convolution), channels=channels, depth=depth)
