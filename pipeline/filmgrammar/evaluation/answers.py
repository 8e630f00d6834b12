"""A trained model's answers on the test films."""

import numpy as np
import pandas as pd

from filmgrammar.network.base import Network
from filmgrammar.progress import track
from filmgrammar.training.crew import place
from filmgrammar.training.loader import Draws, Shots, loader, usual_workers
from filmgrammar.training.predict import logits_of

BATCH_SIZE = 16


def answers_of(
    network: Network, shots: pd.DataFrame, *, devices: int = 1, workers: int | None = None
) -> pd.DataFrame:
    blueprint = network.blueprint
    dataset = Shots(shots, blueprint)
    workers = usual_workers(dataset, devices) if workers is None else workers
    batches = loader(dataset, Draws(shots.film, BATCH_SIZE, None, place()), workers)
    logits = logits_of(network, track(batches, f"evaluate, {blueprint.task}", len(batches)))
    chances = (logits / network.temperature.cpu()).softmax(dim=1).numpy()
    return shots[["film", "shot", "group"]].assign(
        label=shots[blueprint.task],
        guess=np.array(blueprint.classes)[chances.argmax(axis=1)],
        confidence=chances.max(axis=1).astype(float).round(4),
    )
