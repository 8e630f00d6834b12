"""A trained model's answers on the test films."""

import numpy as np
import pandas as pd
import torch

from filmgrammar.device import best_device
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
