"""Making a confidence mean what it says."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy


def fit_temperature(logits: Tensor, target: Tensor) -> float:
    """The divisor of the logits that makes these held-out labels most likely."""
    tried = torch.logspace(-2, 2.5, 91, base=2).tolist()
    return min(tried, key=lambda temperature: cross_entropy(logits / temperature, target).item())
