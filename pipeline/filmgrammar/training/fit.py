"""The training loop, which keeps the epoch that does best on the validation films."""

import logging
import warnings
from copy import deepcopy
from typing import Any

import lightning
import pandas as pd
import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import CosineAnnealingLR, MultiStepLR

from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.network.base import Network
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.network.losses import FocalLoss
from filmgrammar.params.train import TrainParams
from filmgrammar.progress import say
from filmgrammar.training.loader import loader

Batch = tuple[dict[str, Tensor], Tensor]


class Lesson(lightning.LightningModule):
    def __init__(self, network: Network, params: TrainParams) -> None:
        super().__init__()
        self.network, self.params = network, params
        blueprint = network.blueprint
        self.loss: nn.Module = nn.CrossEntropyLoss()
        if getattr(params.loss, blueprint.task) == "focal":
            self.loss = FocalLoss(
                blueprint.classes, static_alpha=params.static_alpha, gamma=params.focal_gamma
            )
        self.seen: dict[str, list[tuple[Tensor, Tensor]]] = {"train": [], "val": []}
        self.curves: list[dict[str, float]] = []
        self.best_score = (-1.0, 0.0)
        self.best_epoch, self.best_weights = 0, network.state_dict()

    def configure_optimizers(self) -> Any:
        params, weights = self.params, self.network.parameters()
        rate, decay = params.learning_rate, params.weight_decay
        optimizer: torch.optim.Optimizer
        if params.optimizer == "sgd":
            optimizer = torch.optim.SGD(weights, rate, momentum=0.9, weight_decay=decay)
        else:
            optimizer = torch.optim.AdamW(weights, rate, weight_decay=decay)
        if params.milestones:
            return [optimizer], [MultiStepLR(optimizer, params.milestones, gamma=0.1)]
        return [optimizer], [CosineAnnealingLR(optimizer, params.epochs)]

    def training_step(self, batch: Batch) -> Tensor:
        return self._step(batch, "train")

    def validation_step(self, batch: Batch) -> Tensor:
        return self._step(batch, "val")

    def _step(self, batch: Batch, split: str) -> Tensor:
        inputs, target = batch
        logits = self.network(inputs).float()
        self.seen[split].append((logits.detach(), target.clone()))  # frees a worker's memory
        return self.loss(logits, target)

    def on_train_epoch_end(self) -> None:
        """Lightning calls this after the epoch's validation."""
        task, epoch = self.network.blueprint.task, self.current_epoch + 1
        row: dict[str, float] = {"epoch": epoch}
        for split, batches in self.seen.items():
            logits, target = map(torch.cat, zip(*batches, strict=True))
            batches.clear()
            if not logits.isfinite().all():
                raise InputError(
                    f"the {task} loss is not a number in epoch {epoch}. Lower train.learning_rate."
                )
            row[f"{split}_loss"] = self.loss(logits, target).item()
            row[f"{split}_accuracy"] = (logits.argmax(dim=1) == target).float().mean().item()
        self.curves.append(row)
        if (score := (row["val_accuracy"], -row["val_loss"])) > self.best_score:
            self.best_score, self.best_epoch = score, epoch
            self.best_weights = deepcopy(self.network.state_dict())
            self.best_weights["temperature"].fill_(fit_temperature(logits, target))
        say(
            f"{task}, epoch {epoch} of {self.params.epochs}: loss {row['train_loss']:.4f}, "
            f"validation accuracy {row['val_accuracy']:.3f}"
        )


def fit(
    network: Network, train: pd.DataFrame, val: pd.DataFrame, params: TrainParams
) -> tuple[int, pd.DataFrame]:
    """Leave `network` at its best epoch. Return that epoch, and a row of figures for each."""
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    on_gpu = best_device().type == "cuda"
    trainer = lightning.Trainer(
        accelerator="cuda" if on_gpu else "cpu",
        devices=1,
        precision="16-mixed" if on_gpu else "32-true",
        max_epochs=params.epochs,
        num_sanity_val_steps=0,
        logger=False,
        enable_checkpointing=False,
        enable_model_summary=False,
        enable_progress_bar=False,
    )
    lesson, blueprint = Lesson(network.train(), params), network.blueprint
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # advice on workers and the like
        trainer.fit(
            lesson,
            loader(train, blueprint, batch_size=params.batch_size, seed=params.seed),
            loader(val, blueprint, batch_size=params.batch_size),
        )
    network.load_state_dict(lesson.best_weights)
    return lesson.best_epoch, pd.DataFrame(lesson.curves).round(5)
