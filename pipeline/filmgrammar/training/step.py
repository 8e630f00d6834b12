"""One training step, with all that makes it fast on a GPU."""

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import CosineAnnealingLR, LRScheduler, MultiStepLR

from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.losses import FocalLoss
from filmgrammar.params.train import TrainParams
from filmgrammar.training.augment import Augmentation
from filmgrammar.training.loader import Packed, unpacked

if TYPE_CHECKING:
    from lightning.fabric import Fabric

CHANNELS_LAST = {4: torch.channels_last, 5: torch.channels_last_3d}


def loss_of(blueprint: Blueprint, params: TrainParams) -> nn.Module:
    if getattr(params.loss, blueprint.task) == "cross_entropy":
        return nn.CrossEntropyLoss()
    return FocalLoss(blueprint.classes, static_alpha=params.static_alpha, gamma=params.focal_gamma)


def optimizer_of(network: nn.Module, params: TrainParams) -> torch.optim.Optimizer:
    weights = [tensor for tensor in network.parameters() if tensor.requires_grad]
    rate, decay = params.learning_rate, params.weight_decay
    if params.optimizer == "sgd":
        return torch.optim.SGD(weights, rate, momentum=0.9, weight_decay=decay)
    return torch.optim.AdamW(weights, rate, weight_decay=decay)


class Augmented(nn.Module):
    """One module, so that `torch.compile` fuses the augmentation with the unpacking."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.augmentation, self.network = Augmentation(network.blueprint), network

    def forward(
        self, inputs: dict[str, Tensor], target: Tensor, lots: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs, target = self.augmentation(inputs, target, lots)
        return self.network(unpacked(inputs)), target


class Step:
    """Nothing here waits for the GPU, so the next batch is sent while this one is worked on."""

    def __init__(self, network: Network, params: TrainParams, fabric: "Fabric") -> None:
        self.network, self.fabric = network.to(fabric.device), fabric
        for weights in network.parameters():
            layout = CHANNELS_LAST.get(weights.ndim, torch.preserve_format)
            weights.data = weights.data.to(memory_format=layout)
        torch.backends.cudnn.benchmark = True
        module: Any = Augmented(network)
        optimizer = optimizer_of(network, params)
        self.schedule: LRScheduler = (
            MultiStepLR(optimizer, params.milestones, gamma=0.1)
            if params.milestones
            else CosineAnnealingLR(optimizer, params.epochs)
        )
        if params.compile:
            module = torch.compile(module, dynamic=False)
        self.module, self.optimizer = fabric.setup(module, optimizer)
        self.loss = loss_of(network.blueprint, params).to(fabric.device)

    def __call__(self, batch: Packed, share: float = 1) -> tuple[Tensor, Tensor]:
        """The logits and the augmented classes. `share` weighs this process's part of a batch."""
        batch = batch.to(self.fabric.device)
        logits, target = self.module(batch.inputs, batch.target, batch.lots)
        self.optimizer.zero_grad()
        self.fabric.backward(self.loss(logits, target) * share)
        self.optimizer.step()
        return logits.detach(), target.clone()  # a copy frees the worker's memory

    def parts(self) -> dict[str, Any]:
        """All that has a state to save."""
        return {
            "network": self.network,
            "optimizer": self.optimizer,
            "schedule": self.schedule,
            "precision": self.fabric.strategy.precision,
        }
