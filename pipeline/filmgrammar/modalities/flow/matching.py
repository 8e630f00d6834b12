"""The parts of flow estimation that have no weights. Flow is (B,2,H,W), x then y, in pixels."""

import torch
from torch import Tensor
from torch.nn import functional as F

from filmgrammar.modalities.tensors import resized


def warp(maps: Tensor, flow: Tensor) -> tuple[Tensor, Tensor]:
    """`maps` read where `flow` points, and whether that lies inside them (0 or 1)."""
    height, width = flow.shape[-2:]
    x = torch.arange(width, device=flow.device) + 0.5 + flow[:, 0]
    y = torch.arange(height, device=flow.device)[:, None] + 0.5 + flow[:, 1]
    x, y = x * (2 / width) - 1, y * (2 / height) - 1
    warped = F.grid_sample(maps, torch.stack([x, y], 3), padding_mode="border", align_corners=False)
    return warped, (torch.maximum(x.abs(), y.abs()) < 1)[:, None].to(flow.dtype)


def cost_volume(first: Tensor, second: Tensor, radius: int) -> Tensor:
    """Each cell's dot product with the cells around it in `second`: a channel per (dy, dx)."""
    count, _, height, width = first.shape
    span = 2 * radius + 1
    ours = first.permute(0, 2, 3, 1)
    theirs = F.pad(second, (radius,) * 4).permute(0, 2, 3, 1)
    bands = []
    for dy in range(span):
        # Whole rows against each other, then the band about the diagonal: quicker than a
        # product per offset. Rereading the table with longer lines stands the band upright.
        table = ours @ theirs[:, dy : dy + height].transpose(2, 3)
        sheared = F.pad(table.flatten(2), (0, width)).view(count, height, width, width + span)
        bands.append(sheared[..., :span])
    return torch.cat(bands, 3).permute(0, 3, 1, 2)


def expected_offset(logits: Tensor, radius: int) -> Tensor:
    """The mean (dx, dy) under the softmax of a cost volume."""
    steps = torch.arange(-radius, radius + 1, device=logits.device)
    offsets = torch.cartesian_prod(steps, steps).flip(1).to(logits.dtype)
    return (logits.permute(0, 2, 3, 1).softmax(3) @ offsets).permute(0, 3, 1, 2)


def window_mean(maps: Tensor, side: int) -> Tensor:
    """The mean over a square about each cell, cut short at the edges."""

    def averaging(length: int) -> Tensor:
        places = torch.arange(length, device=maps.device)
        near = ((places - places[:, None]).abs() <= side // 2).to(maps.dtype)
        return near / near.sum(1, keepdim=True)

    return averaging(maps.shape[2]) @ maps @ averaging(maps.shape[3])


def brightness_equations(first: Tensor, second: Tensor, flow: Tensor, cell: int) -> Tensor:
    """Per cell, the normal equations of the flow that `flow` has left over in grey pictures.

    The channels are xx, xy, yy, xt, yt and tt: products of the derivatives in x, y and time.
    """
    warped, inside = warp(second, flow)
    both = F.pad(first + warped, (1, 1, 1, 1), mode="replicate") / 4
    across, down = (
        both[..., 1:-1, 2:] - both[..., 1:-1, :-2],
        both[..., 2:, 1:-1] - both[..., :-2, 1:-1],
    )
    slopes = torch.cat([across, down, warped - first], 1) * inside
    slow = window_mean(F.avg_pool2d(slopes, cell), 5)  # light that changes is no movement
    x, y, t = ((slopes - resized(slow, slopes.shape[-2:])) * inside).split(1, 1)
    return F.avg_pool2d(torch.cat([x * x, x * y, y * y, x * t, y * t, t * t], 1), cell)


def lucas_kanade(equations: Tensor, damping: float) -> Tensor:
    """The least-squares flow of `brightness_equations`, drawn to zero where there is no texture."""
    xx, xy, yy, xt, yt = equations[:, :5].split(1, 1)
    damped = damping + 0.01 * (xx + yy)
    xx, yy = xx + damped, yy + damped
    return torch.cat([xy * yt - yy * xt, xy * xt - xx * yt], 1) / (xx * yy - xy * xy)
