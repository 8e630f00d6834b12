"""Training all of one task's models: what the `train` stage does."""

from pathlib import Path

import pandas as pd
import torch

from filmgrammar.classes import TASKS, Task
from filmgrammar.dataset.copies import refuse_seen
from filmgrammar.dataset.folds import rounds
from filmgrammar.dataset.selection import Records, fingerprints, labelled_shots
from filmgrammar.files import whole_file
from filmgrammar.network.card import model_file
from filmgrammar.network.checkpoint import save_model
from filmgrammar.study.layout import FOLDS, MODELS, REPORTS, fold_folder
from filmgrammar.study.params import Params
from filmgrammar.training.crew import launched, say_once
from filmgrammar.training.fit import NotANumberError, fit
from filmgrammar.training.resume import state_file
from filmgrammar.training.start import start_file, starting_network
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of


def train_task(params: Params, manifest: pd.DataFrame, task: Task, root: Path = Path()) -> None:
    """Read the records of the current folder's study, and write models and curves under `root`."""
    fabric, blueprint = launched(params.train), params.blueprint(task)
    planned = rounds(manifest, task, params.manifest)
    if len(planned) > 1 and not params.train.refit:
        del planned[None]
    for_use = None if None in planned else next(iter(planned))
    states: list[Path] = []
    writes = fabric.local_rank == 0  # once on each machine, for that machine's DVC
    for fold, shots in planned.items():
        name = f"{task}, fold {fold}" if fold else task
        train, val = (labelled_shots(shots, task, split) for split in ("train", "val"))
        torch.manual_seed(params.train.seed)
        start = starting_network(blueprint, params.train.init)
        if not states and start.report:
            say_once(start.report)
        if not states and start.learnt_from:
            refuse_seen(fingerprints(manifest[manifest.split == "test"]), start.learnt_from)
        states.append(saved := state_file(_key(params, task, train, val)))
        workers = params.machine.workers
        try:
            history = fit(
                start.network, train, val, params.train, name=name, saved=saved, workers=workers
            )
        except NotANumberError:
            _forget(states)
            raise
        say_once(f"{name}: kept epoch {history.best_epoch}")
        if not writes:
            continue
        inherited = {f"{film} in train.init": known for film, known in start.learnt_from.items()}
        card = {
            "train": params.train.model_dump(mode="json"),
            "epoch": history.best_epoch,
            "learnt_from": inherited | fingerprints(pd.concat([train, val])),
        }
        homes = [(fold_folder(task, fold), fold_folder(task, fold))] if fold else []
        if fold == for_use:
            homes.append((MODELS, REPORTS / "training"))
        for models, curves in homes:
            save_model(model_file(root / models, task), start.network, card)
            _write(root / curves / f"{task}.csv", pd.DataFrame(history.curves).round(5))
    if writes:
        films = [s[["film", "split"]].drop_duplicates().assign(fold=f) for f, s in planned.items()]
        _write(root / FOLDS / task / "films.csv", pd.concat(films))
        for dropped in set(TASKS) - set(params.train.tasks):  # or `analyze --model` would use it
            model_file(root / MODELS, dropped).unlink(missing_ok=True)
    fabric.barrier()
    _forget(states)


def _key(params: Params, task: Task, train: pd.DataFrame, val: pd.DataFrame) -> str:
    """Of all that shapes the weights: data, params and code."""
    blueprint, init = params.blueprint(task), params.train.init
    records = Records(blueprint.reads)
    files = [file for film in sorted({*train.film, *val.film}) for file in records.files(film)]
    return key_of(
        [shots[["film", "shot", task]].to_numpy().tolist() for shots in (train, val)],
        [content_digest(file) for file in files],
        init and content_digest(start_file(init, task)),
        blueprint.model_dump(),
        params.train.model_dump(),
        code_digest(__name__),
    )


def _write(path: Path, table: pd.DataFrame) -> None:
    with whole_file(path) as draft:
        table.to_csv(draft, index=False)


def _forget(states: list[Path]) -> None:
    for file in states:
        file.unlink(missing_ok=True)
