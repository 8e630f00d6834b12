"""The network that training starts from: a new one, or one that takes over trained parts."""

from dataclasses import dataclass, field
from pathlib import Path

from torch import nn

from filmgrammar.classes import Task
from filmgrammar.dataset.copies import Fingerprint
from filmgrammar.errors import InputError
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.build import build_network
from filmgrammar.network.card import model_file
from filmgrammar.network.checkpoint import load_model
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.training.foreign import pour, read_foreign
from filmgrammar.weightfile import SHIPPED


@dataclass(frozen=True)
class Start:
    network: Network
    learnt_from: dict[str, Fingerprint] = field(default_factory=dict)  # the films of its weights
    report: str = ""  # what was taken over, and what was not


def start_file(init: str, task: Task) -> Path:
    path = SHIPPED if init == "shipped" else Path(init).expanduser()
    return model_file(path, task) if path.is_dir() else path


def starting_network(blueprint: Blueprint, init: str | None) -> Start:
    network = build_network(blueprint)
    if init is None:
        return Start(network)
    path, task = start_file(init, blueprint.task), blueprint.task
    try:
        foreign = read_foreign(path, task)
        trained, card = load_model(path, task) if foreign is None else (network, {})
    except InputError as error:
        raise InputError(
            f"train.init takes `shipped`, a folder of models or a checkpoint. {error}"
        ) from error
    if foreign is not None:
        report = pour(foreign, network.receiver(), path)
    elif isinstance(network, LWSRNet) and isinstance(trained, LWSRNet):
        report = _take_parts(network, trained, path)
    elif (other := trained.blueprint.model.architecture) != blueprint.model.architecture:
        raise InputError(f"train.init: {path} needs model.architecture set to {other}.")
    else:
        report = pour(trained.state_dict(), network, path)
    return Start(network, card.get("learnt_from", {}), f"{task} starts from {path}\n{report}")


def _take_parts(network: LWSRNet, trained: LWSRNet, path: Path) -> str:
    """Parts of the same shape are taken over. New parts start silent, so that with the same
    classes the network begins by answering as the trained one does."""
    blueprint = network.blueprint
    if (hidden := trained.blueprint.model.hidden) != blueprint.model.hidden:
        raise InputError(f"train.init: {path} needs model.hidden set to {hidden}.")
    taken = [
        name
        for name in network.parts
        if name in trained.parts and _shapes(network, name) == _shapes(trained, name)
    ]
    if not taken:
        raise InputError(
            f"train.init: {path} has no part in common with this model. Give model."
            f"{blueprint.task} and features the values it was trained with "
            f"({trained.blueprint.parts}; {trained.blueprint.inputs.features})."
        )
    for name, layer in network.first.items():
        if name in taken:
            network.parts[name].load_state_dict(trained.parts[name].state_dict())
            layer.load_state_dict(trained.first[name].state_dict())
        else:
            for weights in layer.parameters():
                nn.init.zeros_(weights)
    if trained.blueprint.classes == blueprint.classes:
        network.second.load_state_dict(trained.second.state_dict())
        taken.append("head")
    new = [name for name in (*network.parts, "head") if name not in taken]
    return f"  loaded: {', '.join(taken)}\n  new: {', '.join(new) or 'nothing'}"


def _shapes(network: LWSRNet, part: str) -> list[tuple[str, tuple[int, ...]]]:
    modules = network.parts[part], network.first[part]
    return [(name, tuple(t.shape)) for m in modules for name, t in m.state_dict().items()]
