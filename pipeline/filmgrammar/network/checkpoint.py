"""Saving and loading a trained LWSRNet with its classes, params and sources."""

from pathlib import Path

import torch
from pydantic import ValidationError

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.weightfile import Card, load_weights, save_weights


def model_file(folder: Path, task: Task) -> Path:
    return folder / f"{task}.safetensors"


def save_model(path: Path, network: LWSRNet, card: Card, *, half: bool = False) -> None:
    """`card["learnt_from"]` maps each film that shaped the weights to its fingerprint."""
    tensors = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    card = {**card, "blueprint": network.blueprint.model_dump(mode="json")}
    save_weights(path, tensors, kind=network.blueprint.task, card=card, half=half)


def load_model(path: Path, task: Task) -> tuple[LWSRNet, Card]:
    arrays, card = load_weights(path, kind=task)
    try:
        network = LWSRNet(Blueprint.model_validate(card.get("blueprint")))
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    except (ValidationError, RuntimeError) as error:
        raise InputError(
            f"{path}: not a {task} model of this filmgrammar. Use one that `dvc repro` trained."
        ) from error
    return network.eval(), card
