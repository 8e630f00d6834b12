"""A network's logits for a set of shots, shared out among the processes."""

from collections.abc import Iterable

import torch
from torch import Tensor

from filmgrammar.network.base import Network
from filmgrammar.training.crew import gathered
from filmgrammar.training.loader import Packed, unpacked


@torch.no_grad()
def logits_of(network: Network, batches: Iterable[Packed]) -> Tensor:
    """Each process gives its own batches, and gets a row for every shot, in the set's order."""
    network.eval()
    device = network.temperature.device
    own = [
        (batch.rows.clone(), network(unpacked(batch.to(device).inputs)).cpu()) for batch in batches
    ]
    everyones = [part for parts in gathered(own) for part in parts]
    rows, logits = map(torch.cat, zip(*everyones, strict=True))
    return logits[rows.argsort()]
