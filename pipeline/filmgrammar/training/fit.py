"""The training loop, which keeps the epoch that does best on enough validation shots."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, distributed

from filmgrammar.cores import allowed_cores
from filmgrammar.errors import InputError
from filmgrammar.network.base import Network, Solvable
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.params.train import TrainParams
from filmgrammar.progress import track
from filmgrammar.training.crew import gathered, launched, place, say_once
from filmgrammar.training.loader import Draws, Shots, loader, plain_batches, usual_workers
from filmgrammar.training.predict import logits_of
from filmgrammar.training.resume import restore, save
from filmgrammar.training.step import Step, loss_of

CHECK_EVERY = 50  # steps: looking for NaN makes the CPU wait for the GPU


class NotANumberError(InputError):
    def __init__(self, name: str, epoch: int) -> None:
        super().__init__(
            f"{name}: the loss is not a number in epoch {epoch}. Lower train.learning_rate."
        )


@dataclass
class History:
    curves: list[dict[str, float]] = field(default_factory=list)  # a row of figures an epoch
    best_epoch: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def add(self, network: Network, row: dict[str, float], val: list[Tensor], fewest: int) -> None:
        """With under `fewest` validation shots, the last epoch counts as the best."""
        logits, target = val
        self.curves.append(row)
        best = max(self.curves, key=lambda row: (row["val_accuracy"], -row["val_loss"]))
        if best is row or len(target) < fewest:
            self.best_epoch = len(self.curves)
            self.best_weights = {n: t.to("cpu", copy=True) for n, t in network.state_dict().items()}
            self.best_weights["temperature"].fill_(fit_temperature(logits, target))


def fit(
    network: Network,
    train: pd.DataFrame,
    val: pd.DataFrame,
    params: TrainParams,
    *,
    name: str,
    saved: Path,
    workers: int | None = None,
) -> History:
    """Leave `network` at the kept epoch. Each epoch is written to `saved`, and goes on from it."""
    if isinstance(network, Solvable):
        return _solved(network, train, val, params, name)
    fabric, blueprint = launched(params), network.blueprint
    draws = Draws(train.film, params.batch_size, params.seed, place())
    if (fewest := len(draws.batches()[-1])) < fabric.world_size:
        raise InputError(
            f"{name}: a batch of {fewest} can't be shared among {fabric.world_size} devices. "
            "Raise train.batch_size, or lower train.devices."
        )
    learnt = Shots(train, blueprint, random_frames=params.random_frames)
    held = Shots(val, blueprint)
    # Threads change how sums are rounded, so their number must not follow `workers`.
    usual = usual_workers(learnt, params.devices)
    torch.set_num_threads(max(1, allowed_cores() // params.devices - usual))
    workers = usual if workers is None else workers
    batches = loader(learnt, draws, workers)
    held_draws = Draws(val.film, -(-params.batch_size // fabric.world_size), None, place())
    held_batches = loader(held, held_draws, 0 if held.is_small else workers)

    step = Step(network, params, fabric)
    history = History(**restore(saved, step))
    if history.curves:
        say_once(f"{name}: resuming after epoch {len(history.curves)}")
    for epoch in range(len(history.curves) + 1, params.epochs + 1):
        draws.epoch = epoch
        seeds = np.random.SeedSequence([params.seed, epoch, fabric.global_rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))  # so that a resumed epoch is the same
        network.train()
        seen = []
        shown = track(batches, name, len(batches)) if fabric.is_global_zero else batches
        for batch, whole in zip(shown, draws.batches(), strict=True):
            seen.append(step(batch, len(batch.rows) * fabric.world_size / len(whole)))
            if len(seen) % CHECK_EVERY == 0 and not all(gathered(_is_finite(seen[-1][0]))):
                raise NotANumberError(name, epoch)
        step.schedule.step()
        for buffer in network.buffers() if fabric.world_size > 1 else ():
            distributed.broadcast(buffer, 0)  # each process has kept its own batch statistics
        own = [torch.cat(side).cpu() for side in zip(*seen, strict=True)]
        found = {
            "train": [torch.cat(side) for side in zip(*gathered(own), strict=True)],
            "val": [logits_of(network, held_batches), held.targets],
        }
        history.add(
            network,
            _figures(network, found, params, name, epoch),
            found["val"],
            params.choose_from,
        )
        save(saved, step, asdict(history))
        say_once(
            "{name}, epoch {epoch} of {epochs}: loss {train_loss:.4f}, validation accuracy "
            "{val_accuracy:.3f}".format(name=name, epochs=params.epochs, **history.curves[-1])
        )
    network.load_state_dict(history.best_weights)
    return history


def _solved(
    network: Network, train: pd.DataFrame, val: pd.DataFrame, params: TrainParams, name: str
) -> History:
    assert isinstance(network, Solvable)
    blueprint, size, history = network.blueprint, params.batch_size, History()
    network.solve(plain_batches(train, blueprint, size), plain_batches(val, blueprint, size))
    found = {}
    for split, rows in (("train", train), ("val", val)):
        shots = Shots(rows, blueprint)
        batches = loader(shots, Draws(rows.film, size, None, place()), 0)
        found[split] = [logits_of(network, batches), shots.targets]
    history.add(
        network, _figures(network, found, params, name, 1), found["val"], params.choose_from
    )
    network.load_state_dict(history.best_weights)
    return history


def _figures(
    network: Network, found: dict[str, list[Tensor]], params: TrainParams, name: str, epoch: int
) -> dict[str, float]:
    row: dict[str, float] = {"epoch": epoch}
    for split, (logits, target) in found.items():
        loss = loss_of(network.blueprint, params)(logits, target)
        if not _is_finite(loss):
            raise NotANumberError(name, epoch)
        row[f"{split}_loss"] = loss.item()
        row[f"{split}_accuracy"] = (logits.argmax(dim=1) == target).float().mean().item()
    return row


def _is_finite(values: Tensor) -> bool:
    return bool(values.isfinite().all())
