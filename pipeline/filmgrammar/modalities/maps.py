"""What the segmentation and saliency networks share: their input, and who runs them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import cv2
import numpy as np

from filmgrammar.graphs import Graph, has_gpu
from filmgrammar.modalities.imagenet import MEAN, STD
from filmgrammar.weightfile import load_weights, shipped

if TYPE_CHECKING:
    from torch import nn

ENCODER_STRIDE = 32


def network_input(pictures: np.ndarray) -> np.ndarray:
    """uint8 (B,H,W,3) as standardised (B,3,h,w), stretched: padding would draw a false edge."""
    size = [-(-side // ENCODER_STRIDE) * ENCODER_STRIDE for side in pictures.shape[2:0:-1]]
    planes = np.array([cv2.split(cv2.resize(picture, size)) for picture in pictures], np.float32)
    mean, std = (255 * np.array(values, np.float32)[:, None, None] for values in (MEAN, STD))
    return (planes - mean) / std


def map_network(
    kind: str, checkpoint: str | None, in_torch: Callable[[], "nn.Module"]
) -> Callable[[np.ndarray], np.ndarray]:
    """From `network_input` to logits (B, channels, h, w), at a size of the network's choosing."""
    if checkpoint is None and not has_gpu():
        return Graph(kind, load_weights(shipped(kind), kind=kind)[0])
    from filmgrammar.modalities.tensors import on_arrays

    return on_arrays(in_torch())


def enlarged(maps: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    """Maps (B,h,w) at the pictures' size."""
    return np.stack([cv2.resize(one, pictures.shape[2:0:-1]) for one in maps])


def levels(chances: np.ndarray) -> np.ndarray:
    return np.rint(255 * chances).astype(np.uint8)
