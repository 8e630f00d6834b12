"""Fitting LWSRNet, with the Camera Branch as its only part, to measured examples."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from sklearn.ensemble import ExtraTreesClassifier
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.camera.measures import REVERSES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.params.model import ModelParams, TaskParts
from filmgrammar.training.augment import backward_classes
from recipes.movement.settings import Settings

BLUEPRINT = Blueprint(
    task="movement",
    classes=MOVEMENTS,
    model=ModelParams(movement=TaskParts(modalities=(), branches=("camera",))),
)
SIGNS = torch.tensor(np.where(REVERSES, -1, 1), dtype=torch.float32)
BACKWARD = torch.tensor(backward_classes(MOVEMENTS))


def measures_of(examples: pd.DataFrame) -> Tensor:
    return torch.from_numpy(np.stack(examples.measures))


def learn(examples: pd.DataFrame, settings: Settings) -> LWSRNet:
    """Train a network and a forest, then one network that answers as they do together."""
    torch.manual_seed(settings.seed)
    measures, target = measures_of(examples), torch.tensor(examples.target.to_numpy())
    mean, spread = measures.mean(dim=0) * (SIGNS > 0), measures.std(dim=0) + 0.1
    standard, chances = (measures - mean) / spread, _chances(examples, settings)

    def drawn(count: int = settings.batch_size) -> tuple[Tensor, Tensor]:
        rows = torch.multinomial(chances, count, replacement=True)
        back = torch.rand(len(rows)) < 0.5
        batch = torch.where(back[:, None], standard[rows] * SIGNS, standard[rows])
        batch = batch + settings.input_noise * torch.randn_like(batch)
        return batch, torch.where(back, BACKWARD[target[rows]], target[rows])

    def by_labels(network: LWSRNet) -> Tensor:
        batch, classes = drawn()
        logits = network({"camera": dropout(batch, settings.input_dropout)})
        return cross_entropy(logits, classes, label_smoothing=settings.smoothing)

    teacher = _optimised(by_labels, settings)
    forest = ExtraTreesClassifier(
        settings.trees, min_samples_leaf=3, max_features=25, random_state=settings.seed
    ).fit(standard, target, chances)

    def taught(batch: Tensor) -> Tensor:
        by_forest = torch.from_numpy(forest.predict_proba(batch)).float()
        return teacher.probabilities({"camera": batch}).lerp(by_forest, settings.forest_share)

    # Blends of two examples show the pupil what its teachers say between the examples.
    pool, _ = drawn(settings.steps * settings.batch_size // 2)
    pool = pool.lerp(pool.roll(1, 0), torch.rand(len(pool), 1) ** 2 / 2)
    answers = taught(pool) + taught(pool * SIGNS)[:, BACKWARD]
    answers[:, MOVEMENTS.index("static")] *= settings.static_odds
    answers /= answers.sum(dim=1, keepdim=True)

    def by_teachers(network: LWSRNet) -> Tensor:
        rows = torch.randint(len(pool), (settings.batch_size,))
        return cross_entropy(network.eval()({"camera": pool[rows]}), answers[rows])

    network = _optimised(by_teachers, settings)
    with torch.no_grad():  # fold the standardising into the first layer
        first = network.get_submodule("parts.camera.0").state_dict()
        first["weight"] /= spread
        first["bias"] -= first["weight"] @ mean
    return network


def _chances(examples: pd.DataFrame, settings: Settings) -> Tensor:
    """Each source has its share. Among real shots, rare classes and short films weigh more."""
    real = examples[examples.source == "real"]
    weight = pd.Series(1.0, examples.index).mask(
        examples.target == MOVEMENTS.index("boom"), settings.boom_weight
    )
    sizes = [real.groupby(column).film.transform("size") for column in ("target", "film")]
    fewer_copies = np.where(real.target == MOVEMENTS.index("static"), 2, 1)
    weight[real.index] = (sizes[0] * sizes[1]) ** -0.3 * fewer_copies
    share = examples.source.map(settings.shares) / weight.groupby(examples.source).transform("sum")
    return torch.tensor((weight * share).to_numpy())


def _optimised(loss: Callable[[LWSRNet], Tensor], settings: Settings) -> LWSRNet:
    network = LWSRNet(BLUEPRINT)
    optimizer = torch.optim.AdamW(
        network.parameters(), weight_decay=settings.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, settings.learning_rate, total_steps=settings.steps, pct_start=0.1
    )
    for _ in range(settings.steps):
        optimizer.zero_grad()
        loss(network).backward()
        optimizer.step()
        schedule.step()
    return network.eval()
