"""Muon for convolutions. It trains a small network from scratch in fewer steps than Adam."""

import torch
from torch import Tensor


def as_matrix(kernel: Tensor) -> Tensor:
    """A row per output channel, sharing the memory of a channels-last kernel."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


class KernelMuon(torch.optim.Muon):
    """torch's Muon takes only matrices, so it is given each kernel as one."""

    def __init__(self, kernels: list[Tensor], rate: float, weight_decay: float) -> None:
        self.kernels = kernels
        group = {"params": [as_matrix(kernel.detach()) for kernel in kernels], "peak": rate}
        super().__init__([group], rate, weight_decay, adjust_lr_fn="match_rms_adamw")

    def step(self) -> None:  # type: ignore[override]
        for kernel, matrix in zip(self.kernels, self.param_groups[0]["params"], strict=True):
            matrix.grad = None if kernel.grad is None else as_matrix(kernel.grad)
        super().step()
