"""The training loop that the recipes share."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from ruamel.yaml import YAML
from torch import Tensor, nn

from filmgrammar.files import whole_file
from filmgrammar.params.section import Section
from filmgrammar.progress import say
from recipes.muon import KernelMuon

S = TypeVar("S", bound=Section)

WARM_UP = 0.04
SAVE_EVERY = 200


class Schedule(Section):
    steps: int
    batch: int
    rate: float
    weight_decay: float
    encoder_rate: float = 0.0
    frozen: tuple[str, ...] = ()  # modules that keep their pretrained weights and statistics
    muon: bool = False


def read_settings(name: str, section: type[S]) -> S:
    return section.model_validate(YAML(typ="safe").load(Path("params", f"{name}.yaml")))


def make_optimizers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    kernels: list[Tensor] = []
    for name, weight in network.named_parameters():
        if schedule.muon and weight.ndim == 4 and weight.any():  # outputs start at zero
            kernels.append(weight)
        elif weight.requires_grad:
            rate = schedule.encoder_rate if name.startswith("encoder.") else schedule.rate
            decay = schedule.weight_decay if weight.ndim > 1 else 0.0
            groups.setdefault((rate, decay), []).append(weight)
    adam = torch.optim.AdamW(
        [{"params": w, "lr": r, "peak": r, "weight_decay": d} for (r, d), w in groups.items()],
        betas=(0.9, 0.99),
        fused=True,
    )
    return [adam, KernelMuon(kernels, schedule.rate, schedule.weight_decay)] if kernels else [adam]


def fit(
    network: nn.Module,
    loss_of_batch: Callable[[np.random.Generator], Tensor],
    settings: Section,
    schedule: Schedule,
    seed: int,
    resume_file: Path,
) -> None:
    """Train in place. A killed run goes on from `resume_file` if `settings` are the same."""
    frozen = [network.get_submodule(name).requires_grad_(False) for name in schedule.frozen]
    network.train()
    for module in frozen:
        module.eval()
    optimizers = make_optimizers(network, schedule)
    done = 0
    if resume_file.exists():
        saved = torch.load(resume_file, map_location="cpu")
        if saved["settings"] == settings.model_dump_json():
            network.load_state_dict(saved["network"])
            for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
                optimizer.load_state_dict(state)
            done = saved["done"]
    losses = []
    for step in range(done + 1, schedule.steps + 1):
        share = min(step / (WARM_UP * schedule.steps), 1.0)
        share *= (1 + math.cos(math.pi * step / (schedule.steps + 1))) / 2
        loss = loss_of_batch(np.random.default_rng([seed, step]))
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * share
            optimizer.step()
        losses.append(loss.item())
        if step % SAVE_EVERY == 0:
            say(f"step {step}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s of CPU")
            losses.clear()
            state = {
                "network": network.state_dict(),
                "optimizers": [o.state_dict() for o in optimizers],
            }
            with whole_file(resume_file) as draft:
                torch.save({**state, "done": step, "settings": settings.model_dump_json()}, draft)
    resume_file.unlink(missing_ok=True)
    network.eval()
