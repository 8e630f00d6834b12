"""What each pixel shows, in PASCAL VOC's 21 classes."""

from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from filmgrammar.modalities.maps import enlarged, levels, map_network, network_input
from filmgrammar.modalities.voc import PERSON
from filmgrammar.params.segmentation import SegmentationParams

if TYPE_CHECKING:
    from torch import nn
from filmgrammar.softmax import softmax


class Segments(NamedTuple):
    """Both are uint8 (B,H,W)."""

    classes: np.ndarray
    person: np.ndarray  # the chance of a person, from 0 to 255


class Segmenter:
    def __init__(self, params: SegmentationParams) -> None:
        self._network = map_network("segmentation", params.checkpoint, lambda: torch_unet(params))

    def __call__(self, pictures: np.ndarray) -> Segments:
        """From uint8 RGB (B,H,W,3)."""
        chances = softmax(self._network(network_input(pictures)))
        classes = np.stack([_likeliest(maps, pictures.shape[1:3]) for maps in chances])
        return Segments(classes, levels(enlarged(chances[:, PERSON], pictures)))


def _likeliest(chances: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Only the classes that win somewhere are enlarged."""
    classes, best = np.zeros(shape, np.uint8), np.zeros(shape, np.float32)
    for winner in np.flatnonzero((chances == chances.max(axis=0)).any(axis=(1, 2))):
        chance = cv2.resize(chances[winner], shape[::-1])
        classes[chance > best] = winner
        np.maximum(best, chance, out=best)
    return classes


def torch_unet(params: SegmentationParams) -> "nn.Module":
    from filmgrammar.modalities.checkpoint import load_network
    from filmgrammar.modalities.unet import ADVICE, build_unet

    architecture = params.architecture.model_dump()
    return load_network("segmentation", params.checkpoint, build_unet, architecture, ADVICE)
