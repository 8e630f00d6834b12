"""The network that training starts from: a new one, or one that takes over trained parts."""

from pathlib import Path

from torch import nn

from filmgrammar.dataset.copies import Fingerprint
from filmgrammar.errors import InputError
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.build import build_network
from filmgrammar.network.checkpoint import load_model, model_file
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.study.layout import MODELS
from filmgrammar.weightfile import SHIPPED


def starting_network(
    blueprint: Blueprint, init: str | None
) -> tuple[LWSRNet, dict[str, Fingerprint]]:
    """The network, and the films that its starting weights learnt from.

    Parts of the same shape are taken over. New parts start silent, so that with the same classes
    the network begins by answering as the trained one does.
    """
    network = build_network(blueprint)
    network.load_pretrained()
    if init is None:
        return network, {}
    if Path(init).resolve() == MODELS.resolve():
        raise InputError(f"train.init: DVC empties {MODELS}/ before it trains. Name a copy of it.")
    path = model_file(SHIPPED if init == "shipped" else Path(init).expanduser(), blueprint.task)
    try:
        trained, card = load_model(path, blueprint.task)
    except InputError as error:
        raise InputError(f"train.init takes `shipped` or a folder of models. {error}") from error
    if (hidden := trained.blueprint.model.hidden) != blueprint.model.hidden:
        raise InputError(f"train.init: {path} needs model.hidden set to {hidden}.")
    shared = [
        name
        for name in network.parts
        if name in trained.parts and _shapes(network, name) == _shapes(trained, name)
    ]
    if not shared:
        raise InputError(
            f"train.init: {path} has no part in common with this model. Give model."
            f"{blueprint.task} and features the values it was trained with "
            f"({trained.blueprint.parts}; {trained.blueprint.inputs.features})."
        )
    for name, layer in network.first.items():
        if name in shared:
            network.parts[name].load_state_dict(trained.parts[name].state_dict())
            layer.load_state_dict(trained.first[name].state_dict())
        else:
            for weights in layer.parameters():
                nn.init.zeros_(weights)
    if trained.blueprint.classes == blueprint.classes:
        network.second.load_state_dict(trained.second.state_dict())
    return network, card.get("learnt_from", {})


def _shapes(network: LWSRNet, part: str) -> list[tuple[int, ...]]:
    modules = network.parts[part], network.first[part]
    return [tuple(tensor.shape) for module in modules for tensor in module.state_dict().values()]
