"""data/masks (as scenery for the virtual camera) -> out/flow.safetensors"""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from filmgrammar.device import best_device
from filmgrammar.modalities.flow.flownet import FlowNet2
from filmgrammar.modalities.tensors import as_tensor, resized
from filmgrammar.params.section import Section
from filmgrammar.progress import track
from filmgrammar.weightfile import save_weights
from recipes.flow.pairs import Pair, per_cell, render_pairs, still_card, varied
from recipes.loop import Schedule, fit, read_settings
from recipes.props import load_props

SOURCES = [
    "Trained from scratch on pairs rendered by filmgrammar's virtual camera. Their scenery is"
    " pictures and masks of PASCAL VOC 2007, COCO, CCP, NPRportrait and DUTS-TR; the pictures"
    " remain their owners', and the sets are published for research.",
]


class Settings(Section):
    seed: int
    architecture: dict[str, int]
    pairs: int
    views: list[tuple[int, int]]
    schedule: Schedule


def flow_loss(flows: list[Tensor], truth: Tensor) -> Tensor:
    """End-point error of every network. For the last, a root makes a tenth of a pixel count."""
    errors = [
        ((resized(flow, truth.shape[-2:]) - truth).square().sum(1) + 1e-5).sqrt() for flow in flows
    ]
    early = sum(error.mean() for error in errors[:-1]) / len(errors)
    return early + 0.5 * errors[-1].mean() + (errors[-1] + 0.02).sqrt().mean()


def train(settings: Settings, pairs: list[Pair]) -> FlowNet2:
    torch.manual_seed(settings.seed)
    device = best_device()
    network = FlowNet2(**settings.architecture)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        size = settings.views[rng.integers(len(settings.views))]
        chosen = rng.integers(len(pairs), size=settings.schedule.batch)
        views = [varied(rng, pairs[index], size) for index in chosen]
        if rng.random() < 0.3:
            views[0] = still_card(rng, size)
        first = as_tensor(np.stack([view.first for view in views]), device)
        second = as_tensor(np.stack([view.second for view in views]), device)
        truth = torch.from_numpy(np.stack([view.flow for view in views])).to(device)
        return flow_loss(network(first, second), truth.permute(0, 3, 1, 2).contiguous())

    fit(network, loss_of_batch, settings, settings.schedule, settings.seed, Path("work/flow.pt"))
    return network


def main() -> None:
    settings = read_settings("flow", Settings)
    rendered = render_pairs(np.random.default_rng(settings.seed), load_props())
    wanted = track(islice(rendered, settings.pairs), "rendering", settings.pairs)
    weights = train(settings, [per_cell(pair) for pair in wanted]).cpu().state_dict()
    card = {"architecture": settings.architecture, "sources": SOURCES}
    save_weights(Path("out/flow.safetensors"), weights, kind="flow", card=card, half=True)


if __name__ == "__main__":
    main()
