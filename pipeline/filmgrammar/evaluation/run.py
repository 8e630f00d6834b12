"""Scoring a study's trained models: what the `evaluate` stage does."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from filmgrammar.classes import Task
from filmgrammar.cores import allowed_cores
from filmgrammar.dataset.copies import refuse_seen
from filmgrammar.dataset.folds import tested_rounds
from filmgrammar.dataset.selection import Records, fingerprints, labelled_shots
from filmgrammar.device import best_device
from filmgrammar.evaluation.answers import answers_of
from filmgrammar.evaluation.figures import figures, set_id
from filmgrammar.evaluation.sheet import write_sheet
from filmgrammar.files import whole_file
from filmgrammar.network.card import model_file
from filmgrammar.network.checkpoint import load_model
from filmgrammar.study.layout import METRICS, MODELS, REPORTS, fold_folder
from filmgrammar.study.params import Params
from filmgrammar.training.crew import launched, say_once


def evaluate(params: Params, manifest: pd.DataFrame, root: Path = Path()) -> dict[str, Any]:
    """Score the models under `root`, and write the metrics and reports there. Folds are pooled."""
    device, writes = best_device(), True
    if params.train.devices * params.train.nodes > 1:
        fabric = launched(params.train)
        device, writes = fabric.device, fabric.local_rank == 0
    torch.set_num_threads(max(1, allowed_cores() // params.train.devices))
    test = manifest[(manifest.split == "test") & manifest.reason.isna()]
    metrics: dict[str, Any] = {"test_set": set_id(test)}
    for task in params.train.tasks:
        answers = _answers(params, manifest, task, root, device)
        metrics[task] = found = figures(
            answers, task, params.labels.classes(task), resamples=params.evaluate.resamples
        )
        say_once(
            "{task}: accuracy {accuracy:.3f} ({accuracy_low:.3f} to {accuracy_high:.3f}; majority "
            "class {majority_accuracy:.3f}), macro-F1 {macro_f1:.3f}".format(task=task, **found)
        )
        if writes:
            with whole_file(root / REPORTS / "test" / f"{task}.csv") as draft:
                answers.to_csv(draft, index=False)
        if writes and (most := params.evaluate.sheet_shots):
            records = Records(params.model.reads(task))
            write_sheet(root / REPORTS / "test" / f"{task}.png", answers, records, most)
    if writes:
        with whole_file(root / METRICS) as draft:
            draft.write_text(json.dumps(metrics, indent=2) + "\n")
    return metrics


def _answers(
    params: Params, manifest: pd.DataFrame, task: Task, root: Path, device: torch.device
) -> pd.DataFrame:
    answers = []
    for fold, shots in tested_rounds(manifest, task, params.manifest).items():
        folder = fold_folder(task, fold) if fold else MODELS
        network, card = load_model(model_file(root / folder, task), task)
        test = labelled_shots(shots, task, "test")
        refuse_seen(fingerprints(manifest[manifest.group.isin(test.group)]), card["learnt_from"])
        found = answers_of(
            network.to(device), test, devices=params.train.devices, workers=params.machine.workers
        )
        answers.append(found.assign(fold=fold) if fold else found)
    return pd.concat(answers).sort_index()
