"""data/stills (without naazanin), data/masks, labels.csv -> out/features.safetensors"""

from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.modalities.dinov2 import own_weights
from filmgrammar.modalities.encoders import FramingNetwork
from filmgrammar.modalities.pretrained import DINOV2
from filmgrammar.params.section import Section
from filmgrammar.weightfile import load_weights, save_weights
from filmgrammar.work.memo import key_of
from recipes.features.pictures import training_pictures
from recipes.features.staging import load_cast
from recipes.features.views import Mix, Views
from recipes.loop import Schedule, fit, read_settings
from recipes.ordered import ordered_loss

SOURCES = [
    f"Adapts {DINOV2.repository} (Meta AI, Apache-2.0), which is downloaded, not shipped.",
    "Stills: CinemaNet's, and HOHA's as in Tensorflow-Camera-Shot-Classificators. They are under"
    " their owners' copyright and were published for research.",
    "Photographs: parts of PASCAL VOC 2007, COCO, DUTS-TR and CCP, published for research.",
    "Most of their scales are model-labelled.",
]


class Round(Section):
    mix: Mix
    schedule: Schedule


class Settings(Section):
    seed: int
    adapted_blocks: int
    rank: int
    dropout: float
    rounds: list[Round]


class LowRank(nn.Module):
    """A frozen linear layer with a learnt change of low rank (LoRA: Hu et al., 2021)."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, tokens: Tensor) -> Tensor:
        flat = tokens.flatten(0, 1)
        changed = torch.addmm(self.layer(flat), F.linear(flat, self.down), self.up.T)
        return changed.unflatten(0, tokens.shape[:2])


def adaptable_network(settings: Settings) -> FramingNetwork:
    network = FramingNetwork(own_weights())
    network.encoder.requires_grad_(False).bfloat16()
    nn.init.zeros_(network.guess.weight)
    for block in network.encoder.blocks[-settings.adapted_blocks :]:
        for name, layer in list(block.named_modules()):
            if isinstance(layer, nn.Linear):
                block.set_submodule(name, LowRank(layer, settings.rank))
    return network


def train_round(network: FramingNetwork, views: Views, settings: Settings, number: int) -> None:
    schedule, device = settings.rounds[number].schedule, best_device()

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        batch = sorted((views.draw(rng) for _ in range(schedule.batch)), key=lambda v: v.grey.shape)
        alike = groupby((view.grey for view in batch), key=np.shape)
        stacks = [torch.from_numpy(np.stack(list(greys))).to(device) for _, greys in alike]
        with torch.autocast(device.type, torch.bfloat16):
            pooled = torch.cat([network.pooled(stack) for stack in stacks])
        logits = network.guess(F.dropout(network.norm(pooled), settings.dropout))
        targets = torch.from_numpy(np.stack([view.target for view in batch])).to(device)
        return ordered_loss(logits, targets).mean()

    fit(
        network, loss_of_batch, settings, schedule, settings.seed + number, Path("work/features.pt")
    )


def round_file(settings: Settings, number: int) -> Path:
    """Where a finished round waits, so that a killed run need not repeat it."""
    so_far = settings.model_copy(update={"rounds": settings.rounds[: number + 1]})
    return Path(f"work/features-{key_of(so_far.model_dump())[:12]}.safetensors")


def main() -> None:
    settings = read_settings("features", Settings)
    torch.manual_seed(settings.seed)
    network = adaptable_network(settings).to(best_device())
    pictures = training_pictures(Path("data"))
    cast = load_cast(Path("data"), pictures)
    card = {"adapts": f"{DINOV2.repository}@{DINOV2.revision}", "sources": SOURCES}
    files = [round_file(settings, number) for number in range(len(settings.rounds))]
    for number, file in enumerate(files):
        if not file.exists():
            train_round(
                network, Views(pictures, cast, settings.rounds[number].mix), settings, number
            )
            learnt = {
                name: tensor.cpu()
                for name, tensor in network.state_dict().items()
                if name.endswith((".up", ".down")) or not name.startswith("encoder.")
            }
            save_weights(file, learnt, kind="features", card=card, half=True)
        arrays, _ = load_weights(file, kind="features")
        network.load_state_dict({k: torch.from_numpy(v) for k, v in arrays.items()}, strict=False)
    save_weights(Path("out/features.safetensors"), arrays, kind="features", card=card)
    for file in files:
        file.unlink()


if __name__ == "__main__":
    main()
