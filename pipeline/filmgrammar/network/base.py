"""What training, evaluation and analysis ask of any architecture."""

from collections.abc import Iterable, Mapping
from typing import Protocol, runtime_checkable

import torch
from torch import Tensor, nn

from filmgrammar.network.blueprint import Blueprint

Batch = tuple[dict[str, Tensor], Tensor]  # inputs by name, and each shot's class


class Network(nn.Module):
    """`forward` takes the inputs that `blueprint.reads` names, and gives logits."""

    temperature: Tensor

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.register_buffer("temperature", torch.ones(()))

    def receiver(self) -> nn.Module:
        """The part that a user's checkpoint is poured into."""
        return self

    @torch.inference_mode()
    def probabilities(self, inputs: Mapping[str, Tensor]) -> Tensor:
        on_device = {name: batch.to(self.temperature.device) for name, batch in inputs.items()}
        return (self(on_device) / self.temperature).softmax(dim=1).cpu()


@runtime_checkable
class Solvable(Protocol):
    """A network that fits itself, as an SVM does, in place of gradient descent."""

    def solve(self, train: Iterable[Batch], val: Iterable[Batch]) -> None: ...
