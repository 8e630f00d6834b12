"""The paper's losses: cross-entropy for scale, and focal loss for movement."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy


class FocalLoss(nn.Module):
    """`static` weighs `static_alpha`, and the other classes share the rest evenly."""

    alpha: Tensor

    def __init__(self, classes: Sequence[str], *, static_alpha: float, gamma: float) -> None:
        super().__init__()
        static = torch.tensor([name.lower() == "static" for name in classes])
        others = (1 - static_alpha * static.any()) / (~static).sum()
        self.register_buffer("alpha", torch.where(static, static_alpha, others))
        self.gamma = gamma

    def forward(self, logits: Tensor, target: Tensor) -> Tensor:
        surprise = cross_entropy(logits, target, reduction="none")
        doubt = (1 - torch.exp(-surprise)).clamp(min=1e-6)
        return (self.alpha[target] * doubt**self.gamma * surprise).mean()
