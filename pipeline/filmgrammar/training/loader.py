"""Batches of a manifest's shots."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import cv2
import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, Sampler

from filmgrammar.cores import allowed_cores
from filmgrammar.dataset.selection import OPEN_FILMS, Records
from filmgrammar.device import best_device
from filmgrammar.network.base import Batch
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.inputs import VECTORS, fitted, packed_inputs, scaled

KEPT_BYTES = 2**29  # a set that fits in this is decoded once, and then needs no workers
MOST_WORKERS = 16

Draw = tuple[int, int | None]  # a row, and the seed of its augmentation if it is to have any


class Packed(NamedTuple):
    inputs: dict[str, Tensor]  # clips as (B, N, H, W, C), in their stored types
    target: Tensor
    lots: Tensor  # for Augmentation
    rows: Tensor

    def to(self, device: torch.device) -> "Packed":
        inputs = {name: t.to(device, non_blocking=True) for name, t in self.inputs.items()}
        return Packed(inputs, *(tensor.to(device, non_blocking=True) for tensor in self[1:]))


def unpacked(packed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """What the network reads. Clips become (B, C, N, H, W), and stay channels-last in memory."""
    inputs = {}
    for name, stored in packed.items():
        values = scaled(name, stored.float(), torch, is_bytes=stored.dtype == torch.uint8)
        inputs[name] = values if name in VECTORS else values.permute(0, 4, 1, 2, 3)
    return inputs


class Shots(Dataset[Packed]):
    def __init__(
        self, shots: pd.DataFrame, blueprint: Blueprint, *, random_frames: bool = True
    ) -> None:
        self.blueprint, self.random_frames = blueprint, random_frames
        self.records, self.films = Records(blueprint.reads), shots.film
        self.places = list(zip(shots.film, shots.shot, strict=True))
        self.targets = torch.tensor([blueprint.classes.index(c) for c in shots[blueprint.task]])
        first = self.records(*self.places[0])
        whole = sum(fitted(first, blueprint, name, slice(None)).nbytes for name in blueprint.reads)
        self.is_small = whole * len(shots) <= KEPT_BYTES
        self._kept: dict[tuple[int, str, bool], np.ndarray] = {}

    def __getitem__(self, draws: list[Draw]) -> Packed:
        shots, lots = [], np.zeros((len(draws), 2), bool)
        for own_lots, (row, seed) in zip(lots, draws, strict=True):
            if rng := None if seed is None else np.random.default_rng(seed):
                own_lots[:] = rng.random(2) < 0.5
            chance = rng if self.random_frames else None
            fit = partial(self._fitted, row, draws_frames=bool(chance))
            shots.append(packed_inputs(fit, self.blueprint, chance))
        inputs = {name: torch.from_numpy(np.stack([s[name] for s in shots])) for name in shots[0]}
        rows = torch.tensor([row for row, _ in draws])
        return Packed(inputs, self.targets[rows], torch.from_numpy(lots), rows)

    def _fitted(self, row: int, name: str, picks: Any, *, draws_frames: bool) -> np.ndarray:
        def fit(picks: Any) -> np.ndarray:
            return fitted(self.records(*self.places[row]), self.blueprint, name, picks)

        if not self.is_small:
            return fit(picks)
        if (key := (row, name, draws_frames)) not in self._kept:
            self._kept[key] = fit(slice(None) if draws_frames else picks)
        return self._kept[key][picks] if draws_frames else self._kept[key]


class Draws(Sampler[list[Draw]]):
    """All chance lies here, so that the number of loader workers changes nothing.

    `place` is this process's rank and how many there are. They divide the shots with no padding.
    """

    def __init__(
        self, films: pd.Series, batch_size: int, seed: int | None, place: tuple[int, int] = (0, 1)
    ) -> None:
        self.films, self.batch_size = pd.factorize(films)[0], batch_size
        self.seed, self.place, self.epoch = seed, place, 0

    def batches(self) -> list[np.ndarray]:
        """The epoch's rows, for all processes together."""
        count = len(self.films)
        if self.seed is None:
            return np.split(np.arange(count), range(self.batch_size, count, self.batch_size))
        rng = np.random.default_rng([self.seed, self.epoch])
        # Opening a long film's records is slow, so only as many are mixed as stay open.
        turn = rng.permutation(self.films.max() + 1)[self.films] // OPEN_FILMS
        rows = np.lexsort((rng.random(count), turn))
        # Even sizes: a last batch of one or two would upset batch norm, and starve a process.
        return np.array_split(rows, -(-count // self.batch_size))

    def __len__(self) -> int:
        rank, processes = self.place
        return len(self.batches()[rank::processes] if self.seed is None else self.batches())

    def __iter__(self) -> Iterator[list[Draw]]:
        rank, processes = self.place
        if self.seed is None:
            return ([(int(row), None) for row in rows] for rows in self.batches()[rank::processes])
        seeds = np.random.default_rng([self.seed, self.epoch, 1]).integers(
            2**62, size=len(self.films)
        )
        return (
            [(int(row), int(seeds[row])) for row in rows[rank::processes]]
            for rows in self.batches()
        )


def usual_workers(shots: Shots, devices: int) -> int:
    """For each process. A GPU leaves them all the cores; on a CPU the network needs most."""
    cores = allowed_cores() // devices
    if shots.is_small or cores < 2:
        return 0
    return min(MOST_WORKERS, cores - 1 if best_device().type == "cuda" else -(-cores // 3))


def loader(shots: Shots, draws: Draws, workers: int) -> DataLoader[Packed]:
    return DataLoader(
        shots,
        batch_size=None,
        sampler=draws,
        num_workers=workers,
        persistent_workers=workers > 0,
        worker_init_fn=_one_thread,
        pin_memory=best_device().type == "cuda",
        generator=torch.Generator(),  # or starting workers would use up one of dropout's numbers
    )


def _one_thread(_worker: int) -> None:
    cv2.setNumThreads(0)


def plain_batches(shots: pd.DataFrame, blueprint: Blueprint, batch_size: int) -> Iterator[Batch]:
    """In order and unaugmented, as the network reads them."""
    dataset = Shots(shots, blueprint)
    for batch in loader(dataset, Draws(shots.film, batch_size, None), usual_workers(dataset, 1)):
        yield unpacked(batch.inputs), batch.target
