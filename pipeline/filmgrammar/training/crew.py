"""The processes that train or evaluate together: one, or several under Lightning's DDP."""

import logging
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import torch
from torch import distributed

from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.params.train import TrainParams
from filmgrammar.progress import say

if TYPE_CHECKING:
    from lightning.fabric import Fabric

T = TypeVar("T")


def check_devices(params: TrainParams) -> None:
    on_gpu = best_device().type == "cuda"
    if not on_gpu and params.precision.endswith("mixed"):
        # A CPU's bfloat16 gives wrong gradients for a short channels-last clip (torch 2.14).
        raise InputError(f"train.precision: {params.precision} needs a GPU. Set it to auto.")
    if on_gpu and (gpus := torch.cuda.device_count()) < params.devices:
        raise InputError(f"train.devices is {params.devices}, but this machine has {gpus} GPU(s).")


def launched(params: TrainParams) -> "Fabric":
    """With several devices, this runs the calling script again for each of the others."""
    check_devices(params)
    precision, kind = params.precision, best_device().type
    if precision == "auto" and kind != "cuda":
        precision = "32-true"
    elif precision == "auto":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        precision = "bf16-mixed" if has_bf16 else "16-mixed"
    return _fabric(kind, params.devices, params.nodes, precision)


@cache
def _fabric(kind: str, devices: int, nodes: int, precision: str) -> "Fabric":
    from lightning.fabric import Fabric  # takes seconds, which one process's evaluation saves

    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    fabric = Fabric(
        accelerator=kind,
        devices=devices,
        num_nodes=nodes,
        strategy="ddp" if devices * nodes > 1 else "auto",
        precision=precision,  # type: ignore[arg-type]
    )
    fabric.launch()
    return fabric


def place() -> tuple[int, int]:
    """This process's rank, and how many there are."""
    if distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1


def gathered(own: T) -> list[T]:
    """Every process's value, in the order of their ranks."""
    everyones = [own] * place()[1]
    if len(everyones) > 1:
        distributed.all_gather_object(everyones, own)
    return everyones


def say_once(message: str) -> None:
    if place()[0] == 0:
        say(message)
