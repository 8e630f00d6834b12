"""A trained model's answers on the test films."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import torch

from filmgrammar.dataset.copies import Fingerprint, copies
from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.progress import track
from filmgrammar.training.loader import loader


def answers_of(network: LWSRNet, shots: pd.DataFrame) -> pd.DataFrame:
    blueprint = network.to(best_device()).blueprint
    batches = loader(shots, blueprint, batch_size=16)
    batches_seen = track(batches, f"evaluate, {blueprint.task}", len(batches))
    chances = torch.cat([network.probabilities(inputs) for inputs, _ in batches_seen]).numpy()
    return shots[["film", "shot", "group"]].assign(
        label=shots[blueprint.task],
        guess=np.array(blueprint.classes)[chances.argmax(axis=1)],
        confidence=chances.max(axis=1).astype(float).round(4),
    )


def refuse_seen(test: Mapping[str, Fingerprint], learnt: Mapping[str, Fingerprint]) -> None:
    """A film that shaped the starting weights would flatter them, under whatever name."""
    names = [*test, *learnt]
    seen = {
        names[first]: names[second]
        for first, second in copies([*test.values(), *learnt.values()])
        if first < len(test) <= second
    }
    if seen:
        listed = ", ".join(f"{film} (known as {learnt_as})" for film, learnt_as in seen.items())
        raise InputError(
            f"the model learnt from these, so they can't be test films: {listed}. "
            "Put them under train in data.splits, or set train.init to null."
        )
