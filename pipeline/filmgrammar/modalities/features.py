"""The Scale Branch's frozen encoder: a picture becomes one vector, whatever its proportions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from filmgrammar.frames.record import Record, pictures_at, resized, spread_slots
from filmgrammar.graphs import has_gpu
from filmgrammar.modalities import dinov2
from filmgrammar.params.features import FeaturesParams

SIZES = {"dinov2": dinov2.SIZE, "resnet50": 256 + 512 + 1024 + 2048}
RESNET_SIDE = 288  # the long side: about the area of 224 x 224 for a 16:9 picture


def feature_size(params: FeaturesParams) -> int:
    return SIZES[params.encoder]


class FeatureEncoder:
    """`framing` replaces the shipped adaptation of DINOv2, for the recipes that build on it."""

    def __init__(self, params: FeaturesParams, framing: Path | None = None) -> None:
        self.params = params
        self._network: Callable[[np.ndarray], np.ndarray]
        if params.encoder == "dinov2" and not has_gpu():
            self._network = dinov2.FramingGraph(dinov2.adapted_weights(framing))
        else:
            from filmgrammar.modalities.encoders import torch_encoder
            from filmgrammar.modalities.tensors import on_arrays

            self._network = on_arrays(torch_encoder(params, framing))

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B, H, W, 3), without black bars, to float16 (B, feature_size)."""
        features = np.empty((len(pictures), feature_size(self.params)), np.float16)
        for row, rgb in zip(features, pictures, strict=True):
            row[:] = self._network(self.prepared(rgb)[None])
        return features

    def of_shot(self, record: Record) -> np.ndarray:
        """(frames, feature_size). Where the middle frame settles the scale, it stands for all."""
        slots, places = np.unique(spread_slots(record, self.params.frames), return_inverse=True)
        middle = places[len(places) // 2]
        features = self(pictures_at(record, [slots[middle]])).repeat(len(slots), axis=0)
        has_guess = self.params.encoder == "dinov2"
        is_sure = has_guess and features[middle, dinov2.POOLED :].max() > self.params.sure
        if len(slots) > 1 and not is_sure:
            others = np.arange(len(slots)) != middle
            features[others] = self(pictures_at(record, slots[others]))
        return features[places]

    def prepared(self, rgb: np.ndarray) -> np.ndarray:
        if self.params.encoder == "dinov2":
            return dinov2.prepared(rgb, dinov2.grid_of(*rgb.shape[:2]))
        return resized(rgb, RESNET_SIDE)
