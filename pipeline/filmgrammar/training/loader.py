"""Batches of a manifest's shots."""

import os
from collections.abc import Iterator

import numpy as np
import pandas as pd
from torch.utils.data import DataLoader, Dataset, Sampler

from filmgrammar.dataset.selection import OPEN_FILMS, record_of
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.inputs import shot_inputs
from filmgrammar.training.augment import Inputs, augmented

Draw = tuple[int, int | None]  # a row, and the seed of its augmentation if it is to have any


class Shots(Dataset[tuple[Inputs, int]]):
    def __init__(self, shots: pd.DataFrame, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.places = list(zip(shots.film, shots.shot, strict=True))
        self.targets = [blueprint.classes.index(name) for name in shots[blueprint.task]]

    def __getitem__(self, draw: Draw) -> tuple[Inputs, int]:
        row, seed = draw
        rng = None if seed is None else np.random.default_rng(seed)
        inputs = shot_inputs(record_of(*self.places[row]), self.blueprint, rng)
        target = self.targets[row]
        if rng:
            inputs, target = augmented(inputs, target, self.blueprint, rng)
        return {name: np.ascontiguousarray(a) for name, a in inputs.items()}, target


class Draws(Sampler[Draw]):
    """All chance lies here, so that the number of loader workers changes nothing."""

    def __init__(self, films: pd.Series, seed: int | None) -> None:
        self.films, self.seed, self.epoch = pd.factorize(films)[0], seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.films)

    def __iter__(self) -> Iterator[Draw]:
        if self.seed is None:
            return ((row, None) for row in range(len(self)))
        rng = np.random.default_rng([self.seed, self.epoch])
        # Opening a long film's records is slow, so only as many are mixed as stay open.
        turn = rng.permutation(self.films.max() + 1)[self.films] // OPEN_FILMS
        rows = np.lexsort((rng.random(len(self)), turn))
        return ((int(row), int(rng.integers(2**32))) for row in rows)


def loader(
    shots: pd.DataFrame, blueprint: Blueprint, *, batch_size: int, seed: int | None = None
) -> DataLoader[tuple[Inputs, int]]:
    """With a `seed` the shots are shuffled and augmented; without, they come as they are."""
    spare_cores = (os.cpu_count() or 1) - 2
    workers = min(8, max(0, spare_cores), len(shots) // 500)
    sampler = Draws(shots.film, seed)
    return DataLoader(Shots(shots, blueprint), batch_size, sampler=sampler, num_workers=workers)
