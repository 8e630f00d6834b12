"""A network with its trained weights: the shipped ones or a user's, and never random ones."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.modalities.tensors import as_tensors
from filmgrammar.weightfile import Card, load_weights, shipped


def first_line(error: Exception) -> str:
    return next(iter(str(error).splitlines()), type(error).__name__)[:200]


def read_state(path: Path, kind: str) -> tuple[dict[str, Tensor], Card]:
    """Read safetensors, or a state dict from `torch.save` without running any code in it."""
    if path.suffix.lower() == ".safetensors":
        arrays, card = load_weights(path, kind=kind)
        return as_tensors(arrays), card
    if not path.is_file():
        raise InputError(f"{path}: no such checkpoint. Give the path of a file of weights.")
    advice = "Give a .safetensors file, or a state dict written by torch.save."
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # a broken pickle can raise anything
        raise InputError(f"{path}: broken, or holds more than weights. {advice}") from error
    state = saved.get("state_dict", saved) if isinstance(saved, Mapping) else None
    if not isinstance(state, Mapping) or not all(isinstance(t, Tensor) for t in state.values()):
        raise InputError(f"{path}: holds no state dict. {advice}")
    return dict(state), {}


def fill(network: nn.Module, state: Mapping[str, Tensor], path: Path, advice: str) -> None:
    """Set every weight of `network`. A wrapper's prefix on all names (`module.`) is dropped."""
    wanted = network.state_dict()
    for prefix in ("model.", "module."):
        if state.keys().isdisjoint(wanted) and all(name.startswith(prefix) for name in state):
            state = {name.removeprefix(prefix): tensor for name, tensor in state.items()}
    faults = [
        f"{name} is {tuple(state[name].shape)}, not {tuple(tensor.shape)}"
        for name, tensor in wanted.items()
        if name in state and state[name].shape != tensor.shape
    ]
    faults += [f"{name} is not finite" for name, t in state.items() if not t.isfinite().all()]
    if not faults:
        missing, unexpected = network.load_state_dict(state, strict=False)
        faults = [f"{name} is missing" for name in missing]
        faults += [f"{name} has no place" for name in unexpected]
    if faults:
        more = f", and {len(faults) - 1} more" if len(faults) > 1 else ""
        raise InputError(f"{path}: does not fit the network ({faults[0]}{more}). {advice}")


def load_network(
    kind: str,
    checkpoint: str | None,
    build: Callable[..., nn.Module],
    architecture: Mapping[str, Any],
    advice: str,
) -> nn.Module:
    """`build` takes the architecture from the file's card, or else `architecture`."""
    path = shipped(kind) if checkpoint is None else Path(checkpoint).expanduser()
    try:
        state, card = read_state(path, kind)
        try:
            network = build(**card.get("architecture", architecture))
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            cause = first_line(error)
            raise InputError(f"{path}: its network cannot be built ({cause}). {advice}") from error
        fill(network, state, path, advice)
    except InputError as error:
        raise InputError(f"{kind}.checkpoint: {error}") from error
    return network.eval().to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
