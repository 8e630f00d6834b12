import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from filmgrammar.errors import InputError
from filmgrammar.evaluation.run import evaluate
from filmgrammar.frames.store import write_records
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.network.card import read_model
from filmgrammar.training import fit, loader
from filmgrammar.training.run import train_task
from made_studies import small_params

ROOT = Path(__file__).parents[2]
MODEL = "models/movement.safetensors"
BOTH_STAGES = """
import os, signal, sys
import pandas as pd
from filmgrammar.evaluation.run import evaluate
from filmgrammar.study.params import Params
from filmgrammar.training.run import train_task
from filmgrammar.training.step import Step

def dying(self, *batch, steps=[], real=Step.__call__):
    steps.append(1)
    if len(steps) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    return real(self, *batch)

Step.__call__ = dying
params, manifest = Params.load(), pd.read_parquet("data/manifest.parquet")
train_task(params, manifest, "movement")
evaluate(params, manifest)
"""


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


def run(manifest, root, /, **sections):
    params = small_params(**sections)
    train_task(params, manifest, params.train.tasks[0], Path(root))
    return evaluate(params, manifest, Path(root))


def run_apart(*, dies_at_step=0, **sections):
    Path("params.yaml").write_text(small_params(**sections).model_dump_json())
    Path("both.py").write_text(BOTH_STAGES)
    env = os.environ | {"PYTHONPATH": str(ROOT / "pipeline")}
    command = [sys.executable, "both.py", str(dies_at_step)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)


def weights(root):
    return Path(root, MODEL).read_bytes()


def left_to_resume():
    return list(Path("cache/training").glob("*"))


def test_neither_workers_nor_keeping_clips_change_a_bit_but_the_seed_does(manifest, monkeypatch):
    kept = run(manifest, "kept")
    monkeypatch.setattr(loader, "KEPT_BYTES", 0)
    for workers in (0, 2):
        assert run(manifest, f"by-{workers}", machine={"workers": workers}) == kept
        assert weights(f"by-{workers}") == weights("kept")
    run(manifest, "other", train={"seed": 1})
    first, other = (pd.read_csv(f"{r}/reports/training/movement.csv") for r in ("kept", "other"))
    assert not first.equals(other)


def test_a_killed_run_goes_on_from_its_last_epoch_to_the_same_models(manifest, capsys):
    manifest["split"] = "test"
    manifest.to_parquet("data/manifest.parquet")
    folds = {"manifest": {"folds": 3}}
    whole = run(manifest, "whole", **folds)
    assert left_to_resume() == []

    # The first fold takes 3 epochs of 6 steps. This is in the second epoch of the next.
    assert run_apart(dies_at_step=18 + 8, **folds).returncode == -signal.SIGKILL
    assert not Path(MODEL).exists()
    capsys.readouterr()
    assert run(manifest, ".", **folds) == whole
    said = capsys.readouterr().err
    assert "fold 1, epoch" not in said
    assert "fold 2: resuming after epoch 1" in said
    for file in Path("whole").rglob("*.*"):
        assert file.read_bytes() == file.relative_to("whole").read_bytes(), file
    assert left_to_resume() == []


@pytest.mark.parametrize("change", ["nothing", "params", "labels", "records", "state"])
def test_only_the_same_run_is_resumed(manifest, monkeypatch, capsys, change):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fit, "say_once", interrupt)
        run(manifest, ".")
    if change == "labels":
        manifest.loc[0, "movement"] = "boom"
    if change == "records":
        write_records(Path("data/camera/film-0.npz"), [{"camera": np.ones(len(MEASURES))}] * 11)
    if change == "state":
        left_to_resume()[0].write_bytes(b"cut short")
    run(manifest, ".", train={"learning_rate": 0.001} if change == "params" else {})
    assert ("resuming" in capsys.readouterr().err) == (change == "nothing")


def test_a_cache_folder_that_cannot_be_written_costs_only_the_resuming(manifest, capsys):
    Path("cache").write_text("a file")
    assert run(manifest, ".", train={"epochs": 1})["movement"]["shots"] == 22
    assert "nothing is remembered" in capsys.readouterr().err


@pytest.mark.parametrize("check_every", [2, 50])
def test_a_loss_that_is_not_a_number_stops_with_a_message(manifest, monkeypatch, check_every):
    monkeypatch.setattr(fit, "CHECK_EVERY", check_every)
    huge = np.full(len(MEASURES), 1e30, np.float32)
    write_records(Path("data/camera/film-0.npz"), [{"camera": huge}] * 11)
    with pytest.raises(InputError, match=r"not a number in epoch 1\. Lower train\.learning_rate"):
        run(manifest, ".", train={"optimizer": "sgd", "learning_rate": 10})
    assert not Path(MODEL).exists()
    assert left_to_resume() == []


def test_two_processes_learn_as_one_does_and_count_each_test_shot_once(manifest):
    manifest = manifest[:-1]  # 21 test shots and 22 to train on: neither divides evenly
    manifest.to_parquet("data/manifest.parquet")
    # With nothing that differs by process (dropout, batch norm), the sums must agree.
    plain = {"dropout": 0, "movement": {"modalities": [], "branches": ["movement"]}}
    train = {"batch_size": 5, "optimizer": "sgd", "learning_rate": 0.5}
    alone = run(manifest, "alone", model=plain, train=train)
    done = run_apart(model=plain, train=train | {"devices": 2})
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("movement, epoch 3 of 3") == 1
    answers = pd.read_csv("reports/test/movement.csv")
    test = manifest[manifest.split == "test"]
    assert answers[["film", "shot"]].values.tolist() == test[["film", "shot"]].values.tolist()
    metrics = json.loads(Path("metrics.json").read_text())["movement"]
    assert (metrics["shots"], metrics["accuracy"]) == (21, alone["movement"]["accuracy"])
    together, single = (read_model(Path(root, MODEL), "movement")[1] for root in (".", "alone"))
    torch.testing.assert_close(together, single, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("refit", [True, False])
def test_each_film_is_tested_once_by_a_model_that_never_saw_it(manifest, refit):
    manifest["split"] = "test"
    train = {"refit": refit, "learning_rate": 0.02}
    params = small_params(manifest={"folds": 3}, train=train)
    train_task(params, manifest, "movement")
    metrics = evaluate(params, manifest)["movement"]
    assert (metrics["shots"], metrics["films"]) == (55, 5)
    assert metrics["accuracy"] > 0.9
    answers = pd.read_csv("reports/test/movement.csv")
    assert not answers.duplicated(["film", "shot"]).any()
    for fold, tested in answers.groupby("fold"):
        card = read_model(Path(f"data/folds/movement/{fold}/movement.safetensors"), "movement")[2]
        assert set(card["learnt_from"]) == set(manifest.film) - set(tested.film)
    assert [file.name for file in Path("models").iterdir()] == ["movement.safetensors"]
    assert len(read_model(Path(MODEL), "movement")[2]["learnt_from"]) == (5 if refit else 3)


def test_a_film_that_a_model_learnt_from_is_never_its_test_film(manifest):
    run(manifest, "first", train={"epochs": 1})
    swapped = manifest.replace({"split": {"train": "test", "test": "train"}})
    with pytest.raises(InputError, match=r"can't be test films: film-0, film-1\."):
        evaluate(small_params(), swapped, Path("first"))
    tuned = small_params(train={"epochs": 1, "init": "first/models"})
    with pytest.raises(InputError, match=r"can't be test films: film-0, film-1\."):
        train_task(tuned, swapped, "movement")

    # Nor by way of a model in between, which learnt from other films.
    others = swapped[swapped.split != "test"]
    train_task(tuned, others, "movement", Path("second"))
    with pytest.raises(InputError, match=r"film-0 \(known as film-0 in train\.init\)"):
        train_task(small_params(train={"init": "second/models"}), swapped, "movement")


@pytest.mark.parametrize(
    ("milestones", "shares"), [([1, 2], [1, 0.1, 0.01]), ([], [1, 0.75, 0.25])]
)
def test_the_rate_falls_by_its_milestones_or_by_a_cosine(manifest, monkeypatch, milestones, shares):
    rates, step = [], fit.Step.__call__

    def noted(self, *batch):
        rates.append(self.optimizer.param_groups[0]["lr"])
        return step(self, *batch)

    monkeypatch.setattr(fit.Step, "__call__", noted)
    params = small_params(train={"batch_size": 32, "learning_rate": 0.01, "milestones": milestones})
    train_task(params, manifest, "movement")
    assert rates == pytest.approx([0.01 * share for share in shares])


def test_a_baseline_that_fits_itself_goes_through_the_same_stages(manifest):
    metrics = run(manifest, ".", model={"architecture": "2dmh"}, evaluate={"sheet_shots": 2})
    assert metrics["movement"]["shots"] == 22
    assert read_model(Path(MODEL), "movement")[0].model.architecture == "2dmh"
    assert len(pd.read_csv("reports/training/movement.csv")) == 1
    assert Path("reports/test/movement.png").is_file()


def test_the_loss_is_chosen_for_each_task(manifest):
    first = {}
    for loss in ("focal", "cross_entropy"):
        run(manifest, loss, train={"tasks": ["scale"], "epochs": 1, "loss": {"scale": loss}})
        first[loss] = pd.read_csv(f"{loss}/reports/training/scale.csv").train_loss[0]
    assert first["focal"] < first["cross_entropy"] / 6  # each of six classes weighs a sixth


@pytest.mark.parametrize(
    ("train", "gpus", "words"),
    [({"precision": "bf16-mixed"}, 0, "needs a GPU"), ({"devices": 4}, 2, "has 2 GPU")],
)
def test_what_this_machine_cannot_do_is_refused(manifest, monkeypatch, train, gpus, words):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    with pytest.raises(InputError, match=words):
        run(manifest, ".", train=train)


def test_the_best_epoch_is_kept_only_if_enough_shots_chose_it(manifest):
    manifest.loc[manifest.split == "val", "movement"] = "boom"  # so learning only does harm
    kept = []
    for fewest in (11, 12):
        run(manifest, ".", train={"choose_from": fewest})
        kept.append(read_model(Path(MODEL), "movement")[2]["epoch"])
    assert kept == [1, 3]
