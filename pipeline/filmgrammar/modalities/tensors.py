"""From pictures to what a network takes, and from its maps back to the pictures' size."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.modalities.imagenet import MEAN, STD

PIXELS_AT_ONCE = 200_000


def as_tensor(pictures: np.ndarray, device: torch.device) -> Tensor:
    """uint8 (B,H,W,3) as float (B,3,H,W) from 0 to 1."""
    return torch.from_numpy(pictures.copy()).to(device).permute(0, 3, 1, 2) / 255


def standardized(pictures: Tensor) -> Tensor:
    mean, std = (pictures.new_tensor(v).view(3, 1, 1) for v in (MEAN, STD))
    return (pictures - mean) / std


def resized(maps: Tensor, size: Sequence[int]) -> Tensor:
    if tuple(maps.shape[-2:]) == tuple(size):
        return maps
    return F.interpolate(maps, tuple(size), mode="bilinear", align_corners=False)


def as_tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def on_arrays(network: nn.Module) -> Callable[[np.ndarray], np.ndarray]:
    """The network's answer, or the last of its answers."""
    device = next(network.parameters()).device

    def run(batch: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            found = network(torch.from_numpy(batch).to(device))
            return (found[-1] if isinstance(found, list) else found).cpu().numpy()

    return run


def in_batches(run: Callable[..., Tensor], *stacks: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Fill `out` with `run` of a few pictures of each stack at a time, to bound the memory."""
    count, height, width = out.shape[:3]
    step = max(1, PIXELS_AT_ONCE // (height * width))
    with torch.inference_mode():
        for start in range(0, count, step):
            part = slice(start, start + step)
            out[part] = run(*(stack[part] for stack in stacks)).cpu().numpy()
    return out
