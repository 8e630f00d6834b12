"""A loss for classes that have an order."""

from torch import Tensor
from torch.nn.functional import cross_entropy


def ordered_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Per example: cross-entropy, plus a term that grows with how far off the probability lies."""
    gaps = (logits.softmax(dim=1) - targets).cumsum(dim=1)
    return cross_entropy(logits, targets, reduction="none") + gaps.square().sum(dim=1)
