"""Clips as pictures for a 2D network that learnt on ImageNet."""

import torch
from torch import Tensor

from filmgrammar.frames.choice import spread
from filmgrammar.modalities.tensors import standardized


def sampled(clip: Tensor, count: int) -> Tensor:
    """`count` evenly spread frames of each clip: (B, C, N, H, W) to (B x count, C, H, W)."""
    return clip[:, :, spread(count, clip.shape[2]).tolist()].transpose(1, 2).flatten(0, 1)


def frame_pictures(clip: Tensor, count: int) -> Tensor:
    return standardized(sampled(clip, count))


def flow_pictures(clip: Tensor, count: int) -> Tensor:
    """Across, down and speed as three colours, so that ImageNet's first layer tells them apart."""
    flow = sampled(clip, count)
    return torch.cat([flow, flow.square().sum(dim=1, keepdim=True).sqrt()], dim=1)


def consensus(per_frame: Tensor, count: int) -> Tensor:
    """The mean over each clip's frames."""
    return per_frame.unflatten(0, (-1, count)).mean(dim=1)
