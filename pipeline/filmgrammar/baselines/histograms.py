"""Histograms of a flow clip's directions and speeds."""

import math

import torch
from torch import Tensor

from filmgrammar.network.inputs import SLOW

STILL = 0.01  # picture widths a second: a slower vector has no direction worth counting


def velocities(flow: Tensor) -> Tensor:
    """A network's flow input, (B, 2, N, H, W), as complex (B, N, H, W) in widths a second."""
    across, down = (SLOW * torch.sinh(2 * flow.float())).unbind(dim=1)
    return torch.complex(across, down)


def regions(field: Tensor, side: int) -> Tensor:
    """(..., H, W) as (..., side x side, points), less the last rows and columns that are over."""
    rows, columns = (length // side for length in field.shape[-2:])
    grid = field[..., : side * rows, : side * columns].unflatten(-1, (side, columns))
    return grid.unflatten(-3, (side, rows)).transpose(-2, -3).flatten(-2).flatten(-3, -2)


def polar_histogram(vectors: Tensor, angles: int, speeds: tuple[float, ...]) -> Tensor:
    """The share of the last axis's vectors in each band of speed and angle: (..., bands, angles).

    `speeds` are the bands' lower edges. The first angle's bin is centred on rightward.
    """
    angle = (vectors.angle() * angles / math.tau).round().long() % angles
    band = torch.bucketize(vectors.abs().contiguous(), vectors.real.new_tensor(speeds))
    counts = vectors.real.new_zeros((*vectors.shape[:-1], (len(speeds) + 1) * angles))
    counts.scatter_add_(-1, band * angles + angle, torch.ones_like(vectors.real))
    return counts.unflatten(-1, (-1, angles))[..., 1:, :] / vectors.shape[-1]
