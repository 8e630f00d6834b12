"""The Scale Branch's frozen encoder: a picture becomes one vector, whatever its proportions."""

import cv2
import numpy as np
import timm
import torch

from filmgrammar.device import best_device
from filmgrammar.modalities.pretrained import DINOV2, RESNET50, read_pretrained
from filmgrammar.params.features import FeaturesParams

SIZES = {"dinov2": 768, "resnet50": 3840}


def feature_size(params: FeaturesParams) -> int:
    return SIZES[params.encoder]


class FeatureEncoder:
    def __init__(self, params: FeaturesParams) -> None:
        self.params = params
        if params.encoder == "dinov2":
            self.network = timm.create_model("vit_small_patch14_dinov2", dynamic_img_size=True)
            self.network.load_state_dict(read_pretrained(DINOV2))
        else:
            self.network = timm.create_model("resnet50")
            self.network.load_state_dict(read_pretrained(RESNET50))
        self.network.eval().to(best_device())

    @torch.inference_mode()
    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """uint8 RGB (B, H, W, 3), without black bars, to float16 (B, feature_size)."""
        aspect = pictures.shape[2] / pictures.shape[1]
        rows = max(1, round((180 / aspect) ** 0.5))
        size = (max(1, round(180 / rows)) * 14, rows * 14)
        small = np.stack([cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in pictures])
        x = (torch.from_numpy(small).to(best_device()).permute(0, 3, 1, 2) / 255 - 0.45) / 0.226
        if self.params.encoder == "dinov2":
            tokens = self.network.forward_features(x)
            parts = [tokens[:, 0], tokens[:, 1:].mean(1)]
        else:
            levels = self.network.forward_intermediates(x, indices=4, intermediates_only=True)
            parts = [level.mean((2, 3)) for level in levels]
        return torch.cat(parts, 1).half().cpu().numpy()
