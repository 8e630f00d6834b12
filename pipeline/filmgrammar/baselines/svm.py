"""A support vector machine on a hand-made descriptor. scikit-learn fits it; arrays hold it."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
import torch
from sklearn.svm import SVC
from torch import Tensor, nn

from filmgrammar.network.base import Batch, Network
from filmgrammar.network.blueprint import Blueprint

PENALTIES = (10.0, 1.0, 100.0)  # C. Of equally good settings, the first is kept
SHARPNESS = (1.0, 0.25, 4.0)  # gamma, in multiples of one over the descriptors' total variance
NEVER = -1e3  # the score of a class that training did not see


class SVM(Network):
    """One machine with a radial kernel for each class against the rest."""

    support: Tensor
    weights: Tensor
    bias: Tensor
    gamma: Tensor

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        classes = len(blueprint.classes)
        self.register_buffer("support", torch.zeros(0, 0))
        self.register_buffer("weights", torch.zeros(0, classes))
        self.register_buffer("bias", torch.zeros(classes))
        self.register_buffer("gamma", torch.ones(()))
        self.register_load_state_dict_pre_hook(_make_room)

    def describe(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """A vector for each shot of the batch."""
        raise NotImplementedError

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.scores(self.describe(inputs))

    def scores(self, described: Tensor) -> Tensor:
        support = self.support.reshape(len(self.weights), described.shape[1])
        nearness = torch.exp(-self.gamma * torch.cdist(described, support).square())
        return nearness @ self.weights + self.bias

    def solve(self, train: Iterable[Batch], val: Iterable[Batch]) -> None:
        """Fit with each setting, and keep the one that does best on the validation shots."""
        (seen, labels), (unseen, answers) = self._described(train), self._described(val)
        unit = 1 / max(seen.var(dim=0, correction=0).sum().item(), 1e-6)

        def right_answers(setting: tuple[float, float]) -> int:
            self.fit(seen, labels, *setting)
            return int((self.scores(unseen).argmax(dim=1) == answers).sum())

        settings = product(PENALTIES, [unit * factor for factor in SHARPNESS])
        self.fit(seen, labels, *max(settings, key=right_answers))

    def fit(self, described: Tensor, labels: Tensor, penalty: float, gamma: float) -> None:
        weights = np.zeros((len(described), len(self.bias)), np.float32)
        self.bias.fill_(NEVER)
        for label in labels.unique().tolist():
            if (own := labels == label).all():
                self.bias[label] = 0
                continue
            machine = SVC(C=penalty, gamma=gamma).fit(described.numpy(), own.numpy())
            weights[machine.support_, label] = machine.dual_coef_[0]
            self.bias[label] = machine.intercept_[0]
        used = torch.from_numpy(weights.any(axis=1))
        self.support, self.weights = described[used], torch.from_numpy(weights)[used]
        self.gamma.fill_(gamma)

    def _described(self, batches: Iterable[Batch]) -> tuple[Tensor, Tensor]:
        pairs = [(self.describe(inputs), target.clone()) for inputs, target in batches]
        described, labels = zip(*pairs, strict=True)
        return torch.cat(described), torch.cat(labels)


def _make_room(svm: nn.Module, saved: Mapping[str, Tensor], prefix: str, *_: Any) -> None:
    """How many support vectors there are is known only from the file."""
    for name in ("support", "weights"):
        if prefix + name in saved:
            setattr(svm, name, torch.empty_like(saved[prefix + name]))
