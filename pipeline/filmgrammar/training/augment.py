"""Mirroring a shot and playing it backward, with its label kept true."""

from collections.abc import Sequence

import numpy as np

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.camera.measures import REVERSES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.inputs import CHANNELS

Inputs = dict[str, np.ndarray]

BACKWARD = {"push": "pull", "pull": "push"}
UNDIRECTED = {*MOVEMENTS, "motion"}  # a team's own class, such as "pan left", might not survive


def mirrored(inputs: Inputs) -> Inputs:
    changed = {name: a[..., ::-1] if name in CHANNELS else a for name, a in inputs.items()}
    if "flow" in changed:
        changed["flow"] = changed["flow"] * np.array([-1, 1], np.float32)[:, None, None, None]
    return changed


def backward(inputs: Inputs) -> Inputs:
    changed = {name: a[:, ::-1] if name in CHANNELS else a for name, a in inputs.items()}
    if "flow" in changed:
        changed["flow"] = -changed["flow"]
    if "camera" in changed:
        changed["camera"] = np.where(REVERSES, -changed["camera"], changed["camera"])
    return changed


def backward_classes(classes: Sequence[str]) -> list[int] | None:
    """What each class becomes when played backward, if all of them become one."""
    names = [name.lower() for name in classes]
    opposites = [BACKWARD.get(name, name) for name in names]
    return [names.index(name) for name in opposites] if set(opposites) == set(names) else None


def augmented(
    inputs: Inputs, target: int, blueprint: Blueprint, rng: np.random.Generator
) -> tuple[Inputs, int]:
    if blueprint.task == "movement" and not {c.lower() for c in blueprint.classes} <= UNDIRECTED:
        return inputs, target
    if rng.random() < 0.5:
        inputs = mirrored(inputs)
    if rng.random() < 0.5 and (becomes := backward_classes(blueprint.classes)):
        inputs, target = backward(inputs), becomes[target]
    return inputs, target
