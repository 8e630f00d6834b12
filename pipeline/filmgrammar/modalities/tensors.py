"""From pictures to what a network takes, and from its maps back to the pictures' size."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

ENCODER_STRIDE = 32
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)
PIXELS_AT_ONCE = 200_000


def as_tensor(pictures: np.ndarray, device: torch.device) -> Tensor:
    """uint8 (B,H,W,3) as float (B,3,H,W) from 0 to 1."""
    return torch.from_numpy(pictures.copy()).to(device).permute(0, 3, 1, 2) / 255


def standardized(pictures: Tensor) -> Tensor:
    """The colour scale of encoders that were pretrained on ImageNet."""
    mean, std = (pictures.new_tensor(v).view(3, 1, 1) for v in (IMAGENET_MEAN, IMAGENET_STD))
    return (pictures - mean) / std


def resized(maps: Tensor, size: Sequence[int]) -> Tensor:
    if tuple(maps.shape[-2:]) == tuple(size):
        return maps
    return F.interpolate(maps, tuple(size), mode="bilinear", align_corners=False)


def stretched(pictures: Tensor, stride: int, at_least: int = 1) -> Tensor:
    """Enlarge until both sides are multiples of `stride`. Padding would draw a false edge."""
    sides = [-(-max(side, at_least) // stride) * stride for side in pictures.shape[-2:]]
    return resized(pictures, sides)


def in_batches(run: Callable[..., Tensor], *stacks: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Fill `out` with `run` of a few pictures of each stack at a time, to bound the memory."""
    count, height, width = out.shape[:3]
    step = max(1, PIXELS_AT_ONCE // (height * width))
    with torch.inference_mode():
        for start in range(0, count, step):
            part = slice(start, start + step)
            out[part] = run(*(stack[part] for stack in stacks)).cpu().numpy()
    return out
