"""Saving and loading a trained network with its classes, params and sources."""

from pathlib import Path

import torch

from filmgrammar.classes import Task
from filmgrammar.network.base import Network
from filmgrammar.network.build import build_network
from filmgrammar.network.card import foreign_model, read_model
from filmgrammar.weightfile import Card, save_weights


def save_model(path: Path, network: Network, card: Card) -> None:
    """`card["learnt_from"]` maps each film that shaped the weights to its fingerprint."""
    tensors = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    card = {**card, "blueprint": network.blueprint.model_dump(mode="json")}
    save_weights(path, tensors, kind=network.blueprint.task, card=card)


def load_model(path: Path, task: Task) -> tuple[Network, Card]:
    blueprint, arrays, card = read_model(path, task)
    network = build_network(blueprint)
    try:
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    except RuntimeError as error:
        raise foreign_model(path, task, "its weights do not fit its card") from error
    return network.eval(), card
