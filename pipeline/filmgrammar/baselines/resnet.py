"""ImageNet's ResNet50 as five stages, flat or inflated in time, of which the first may be frozen.

A frozen stage gives the same output for the same picture in every epoch, seed and experiment, so
its outputs are kept on disk. That is what lets a CPU train these baselines.
"""

import hashlib
import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from diskcache import Cache
from torch import Tensor, nn

from filmgrammar.baselines.inflate import inflated
from filmgrammar.modalities.pretrained import RESNET50, read_pretrained
from filmgrammar.modalities.tensors import as_tensors
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import FROZEN, beside_memo, key_of

WIDTHS = (64, 256, 512, 1024, 2048)  # of each stage's output
KEPT_BYTES = 8 * 2**30
PICTURES_AT_ONCE = 4


def imagenet_stages(*, clips: bool, frozen: bool) -> list[nn.Module]:
    with torch.device("meta"):
        net: Any = timm.create_model("resnet50")
    net.load_state_dict(as_tensors(read_pretrained(RESNET50)), assign=True)
    stem = nn.Sequential(net.conv1, net.bn1, net.act1, net.maxpool)
    stages = [stem, net.layer1, net.layer2, net.layer3, net.layer4]
    return inflated(stages, frozen=frozen) if clips else stages


class FrozenStages:
    """Not a module, so that no optimizer, checkpoint or `train()` reaches its weights."""

    remember = True

    def __init__(self, count: int, *, clips: bool) -> None:
        stages = nn.Sequential(*imagenet_stages(clips=clips, frozen=True)[:count])
        self.stages = stages.requires_grad_(False).eval()
        self.recipe = key_of(code_digest(__name__), count, clips).encode()
        self.at_once = 1 if clips else PICTURES_AT_ONCE

    @torch.no_grad()
    def __call__(self, batch: Tensor) -> Tensor:
        self.stages.to(batch.device)
        if batch.device.type != "cpu" or not self.remember:  # a GPU is quicker than the disk
            return self.stages(batch)
        kept, batch = _outputs(beside_memo(FROZEN)), batch.float().contiguous()
        recipe = self.recipe + str(batch.shape[1:]).encode()
        keys = [hashlib.sha256(recipe + item.numpy().tobytes()).hexdigest() for item in batch]
        found = {key: kept.get(key) for key in keys}
        missing = list({key: row for row, key in enumerate(keys) if not found[key]}.values())
        for start in range(0, len(missing), self.at_once):
            rows = missing[start : start + self.at_once]
            # Always as many at once: rounding differs with the batch's size.
            with torch.autocast("cpu", enabled=False):
                outputs = self.stages(batch[np.resize(rows, self.at_once)])
            for row, output in zip(rows, outputs, strict=False):
                np.save(file := io.BytesIO(), output.contiguous().numpy())
                found[keys[row]] = kept[keys[row]] = file.getvalue()
        return torch.from_numpy(np.stack([np.load(io.BytesIO(found[key])) for key in keys]))


@cache
def frozen_stages(count: int, clips: bool) -> FrozenStages:
    return FrozenStages(count, clips=clips)


@cache
def _outputs(folder: Path) -> Cache:
    return Cache(str(folder), size_limit=KEPT_BYTES)


class ResNet50(nn.Module):
    """(B, 3, H, W), or with `clips` (B, 3, N, H, W), to the last stage's maps."""

    def __init__(self, frozen: int, *, clips: bool = False) -> None:
        super().__init__()
        self.frozen, self.clips = frozen, clips
        stages = imagenet_stages(clips=clips, frozen=False) if frozen < len(WIDTHS) else []
        self.learning = nn.Sequential(*stages[frozen:])

    def early(self, batch: Tensor) -> Tensor:
        return frozen_stages(self.frozen, self.clips)(batch) if self.frozen else batch

    def forward(self, batch: Tensor) -> Tensor:
        return self.learning(self.early(batch))


def classifier(width: int, classes: int, dropout: float) -> nn.Module:
    """The norm gives pooled features the size that the Scale Branch gives them."""
    norm = nn.LayerNorm(width, elementwise_affine=False)
    return nn.Sequential(norm, nn.Dropout(dropout), nn.Linear(width, classes))
