"""The network in torch, for training. `filmgrammar.shots.cuts.network` runs its weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.params.section import Section
from filmgrammar.shots.cuts.network import STATES
from recipes.cuts.reel import DISSOLVE, UNSURE

EDGE = 8  # frames at a window's ends, which lack context


class Architecture(Section):
    width: int
    steps: list[int]


class TrainableNetwork(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, shape: Architecture, sample: Tensor, dropout: float = 0.0) -> None:
        super().__init__()
        self.steps, self.dropout = shape.steps, nn.Dropout(dropout)
        self.register_buffer("mean", sample.mean((0, 1)))
        self.register_buffer("spread", sample.std((0, 1)) + 1e-3)
        self.widen = nn.Linear(sample.shape[2], 2 * shape.width)
        self.narrow = nn.Linear(2 * shape.width, shape.width)
        self.looks = nn.ModuleList(nn.Linear(3 * shape.width, shape.width) for _ in self.steps)
        self.mixes = nn.ModuleList(nn.Linear(shape.width, shape.width) for _ in self.steps)
        self.head = nn.Linear(shape.width, len(STATES))

    def forward(self, features: Tensor) -> Tensor:
        """(windows, frames, features) to logits of STATES for every frame."""
        x = (features - self.mean) / self.spread
        x = x * self.dropout(torch.ones_like(x[:, :1]))
        x = self.narrow(self.widen(x).relu())
        for step, look, mix in zip(self.steps, self.looks, self.mixes, strict=True):
            padded = F.pad(x, (0, 0, step, step))
            around = torch.cat([padded[:, : -2 * step], x, padded[:, 2 * step :]], 2)
            x = x + mix(look(around).relu())
        return self.head(x.relu())


def state_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy, weighted by target. GRADUAL is met by a dissolve and by a fade alike."""
    logs = logits[:, EDGE:-EDGE].float().log_softmax(2)
    targets = targets[:, EDGE:-EDGE]
    logs = torch.cat([logs, logs[..., DISSOLVE:].logsumexp(2, keepdim=True)], 2)
    losses = -logs.gather(2, targets.clamp(max=UNSURE - 1)[..., None])[..., 0]
    return (losses * F.pad(weights, (0, 1))[targets]).mean()
