"""A teacher that masks pictures nobody has masked: frozen DINOv2 under a small trained head.

A thousand masks are enough for that head, but too few for the shipped UNet, and few of them
look like film frames.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.modalities.tensors import as_tensor, resized, standardized
from filmgrammar.modalities.voc import VOC_CLASSES
from filmgrammar.params.section import Section
from filmgrammar.progress import track
from recipes.loop import Schedule, fit
from recipes.masked import VOID, Masked

PATCH = 14
CELLS = 3  # the head labels CELLS x CELLS places in each patch
LAYERS = (8, 11)  # the earlier one knows better where in its patch an edge lies


class TeacherSettings(Section):
    model: str
    tokens: int
    duts_pictures: int
    confidence: float
    schedule: Schedule


class Teacher:
    def __init__(self, settings: TeacherSettings) -> None:
        self.settings, self.device = settings, best_device()
        backbone = timm.create_model(
            settings.model, pretrained=True, img_size=16 * PATCH, dynamic_img_size=True
        )
        self.backbone = cast(Any, backbone.eval().to(self.device))
        self.head = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(self.backbone.num_features * len(LAYERS), 256),
            nn.GELU(),
            nn.Linear(256, len(VOC_CLASSES) * CELLS**2),
        ).to(self.device)

    def half_precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16)

    def tokens(self, rgb: np.ndarray) -> Tensor:
        """(rows, columns, features). Call it under `half_precision`."""
        sides = np.array(rgb.shape[:2])
        grid = np.rint(sides * np.sqrt(self.settings.tokens / sides.prod())).astype(int)
        rgb = cv2.resize(rgb, (grid[::-1] * PATCH).tolist(), interpolation=cv2.INTER_CUBIC)
        batch = standardized(as_tensor(rgb[None], self.device))
        layers = self.backbone.forward_intermediates(
            batch, indices=list(LAYERS), norm=True, intermediates_only=True
        )
        return torch.cat(layers, 1)[0].permute(1, 2, 0).bfloat16()

    def learn(self, items: Sequence[Masked], seed: int) -> None:
        features, labels = [], []
        with torch.no_grad(), self.half_precision():
            for item in track(items, "teacher's features", len(items)):
                tokens = self.tokens(item.rgb)
                size = (tokens.shape[1] * CELLS, tokens.shape[0] * CELLS)
                mask = cv2.resize(item.mask, size, interpolation=cv2.INTER_NEAREST_EXACT)
                features.append(tokens.flatten(0, 1))
                labels.append(F.pixel_unshuffle(torch.tensor(mask)[None], CELLS).flatten(1).T)
        inputs, targets = torch.cat(features), torch.cat(labels).to(self.device)
        schedule = self.settings.schedule

        def loss_of_batch(rng: np.random.Generator) -> Tensor:
            chosen = torch.from_numpy(rng.integers(len(inputs), size=schedule.batch))
            with self.half_precision():
                logits = self.head(inputs[chosen]).unflatten(1, (-1, CELLS**2))
            return F.cross_entropy(logits.float(), targets[chosen].long(), ignore_index=VOID)

        fit(self.head, loss_of_batch, self.settings, schedule, seed, Path("work/teacher.pt"))

    def masks(self, pictures: Sequence[np.ndarray]) -> list[np.ndarray]:
        masks = []
        with torch.no_grad(), self.half_precision():
            for rgb in track(pictures, "teacher's masks", len(pictures)):
                logits = self.head(self.tokens(rgb)).permute(2, 0, 1)[None].float()
                chances = F.pixel_shuffle(logits, CELLS).softmax(1)
                chances = chances.contiguous(memory_format=torch.channels_last)
                sureness, mask = resized(chances, rgb.shape[:2]).max(1)
                mask[sureness < self.settings.confidence] = VOID
                masks.append(mask[0].byte().cpu().numpy())
        return masks
