"""Saliency maps of pictures."""

from typing import TYPE_CHECKING

import numpy as np

from filmgrammar.modalities.maps import enlarged, levels, map_network, network_input
from filmgrammar.params.saliency import SaliencyParams

if TYPE_CHECKING:
    from torch import nn


class SaliencyEstimator:
    def __init__(self, params: SaliencyParams) -> None:
        self._network = map_network("saliency", params.checkpoint, lambda: torch_r3net(params))

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B,H,W,3) -> uint8 (B,H,W), 255 on the subject."""
        logits = enlarged(self._network(network_input(pictures))[:, 0], pictures)
        return levels((1 + np.tanh(logits / 2)) / 2)  # enlarging these would blur the outline


def torch_r3net(params: SaliencyParams) -> "nn.Module":
    from filmgrammar.modalities.checkpoint import load_network
    from filmgrammar.modalities.saliency.r3net import ADVICE, R3Net

    architecture = params.architecture.model_dump()
    return load_network("saliency", params.checkpoint, R3Net, architecture, ADVICE)
