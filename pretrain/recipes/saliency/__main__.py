"""data/masks/duts -> out/saliency.safetensors"""

import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.modalities.saliency.r3net import R3Net
from filmgrammar.modalities.tensors import as_tensor, resized, standardized
from filmgrammar.params.saliency import SaliencyArchitecture
from filmgrammar.params.section import Section
from filmgrammar.weightfile import save_weights
from recipes.loop import Schedule, fit, read_settings
from recipes.masked import Masked, graded, read_salient, reframed

SOURCES = [
    "Encoder: timm's mobilenetv3_large_100.ra_in1k (Apache-2.0), pretrained on ImageNet-1k.",
    "Pictures and masks: part of DUTS-TR (Wang et al., 2017), which is published for research.",
]


class Settings(Section):
    seed: int
    architecture: SaliencyArchitecture
    views: list[tuple[int, int]]
    schedule: Schedule


def duts_pictures(data: Path, *, validation: bool) -> list[Path]:
    """One picture in twenty is kept for choosing settings."""
    paths = sorted((data / "masks/duts").glob("*.jpg"))
    return [path for path in paths if (zlib.crc32(path.stem.encode()) % 20 == 0) == validation]


def map_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy, and a soft IoU that counts a small subject as much as a large one."""
    guess = logits.sigmoid()
    both, either = (guess * truth).sum((2, 3)), (guess + truth - guess * truth).sum((2, 3))
    return (
        F.binary_cross_entropy_with_logits(logits, truth) + 1 - ((both + 1) / (either + 1)).mean()
    )


def draw_view(rng: np.random.Generator, items: list[Masked], size: tuple[int, int]) -> Masked:
    item = items[rng.integers(len(items))]
    for _ in range(2):  # mostly a picture of the view's orientation, so that little is cut off
        if (item.mask.shape[0] > item.mask.shape[1]) != (size[0] > size[1]):
            item = items[rng.integers(len(items))]
    view = reframed(rng, item, size, zoom=rng.uniform(0.9, 1.35))
    return Masked(graded(rng, view.rgb), view.mask) if rng.random() < 0.6 else view


def main() -> None:
    settings = read_settings("saliency", Settings)
    torch.manual_seed(settings.seed)
    device = best_device()
    items = read_salient(duts_pictures(Path("data"), validation=False))
    network = R3Net(**settings.architecture.model_dump(), pretrained=True)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        size = settings.views[rng.integers(len(settings.views))]
        views = [draw_view(rng, items, size) for _ in range(settings.schedule.batch)]
        maps = network(standardized(as_tensor(np.stack([v.rgb for v in views]), device)))
        truth = torch.from_numpy(np.stack([v.mask for v in views])).to(device)[:, None] / 255
        half, quarter = F.avg_pool2d(truth, 2), F.avg_pool2d(truth, 4)
        earlier = map_loss(torch.cat(maps[:-1], 1), quarter.expand(-1, len(maps) - 1, -1, -1))
        return map_loss(resized(maps[-1], half.shape[-2:]), half) + earlier

    fit(
        network, loss_of_batch, settings, settings.schedule, settings.seed, Path("work/saliency.pt")
    )
    card = {"architecture": settings.architecture.model_dump(), "sources": SOURCES}
    weights = network.cpu().state_dict()
    save_weights(Path("out/saliency.safetensors"), weights, kind="saliency", card=card, half=True)


if __name__ == "__main__":
    main()
