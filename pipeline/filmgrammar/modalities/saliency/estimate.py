"""Saliency maps of pictures."""

import numpy as np

from filmgrammar.modalities.maps import enlarged, levels, map_network, network_input
from filmgrammar.params.saliency import SaliencyParams


class SaliencyEstimator:
    def __init__(self, params: SaliencyParams) -> None:
        self._network = map_network("saliency", params)

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B,H,W,3) -> uint8 (B,H,W), 255 on the subject."""
        logits = enlarged(self._network(network_input(pictures))[:, 0], pictures)
        return levels((1 + np.tanh(logits / 2)) / 2)  # enlarging these would blur the outline
