import json
import re
import shutil
from unittest.mock import patch

import pandas as pd
import pytest
import torch

from conftest import ROOT, TINY, Study
from filmgrammar.cli.commands.tables import tables
from filmgrammar.errors import InputError
from filmgrammar.experiments import runs, sizes
from filmgrammar.experiments.rows import BASELINE_ROWS, ROWS, TABLES
from filmgrammar.experiments.sizes import changed, overrides_of, read_overrides
from filmgrammar.experiments.tables import plan_of
from filmgrammar.study.init import make_study
from filmgrammar.study.params import Params


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def keys(params, size="laptop", **options):
    plan = plan_of([*TABLES], params, "study", size=size, seeds=2, **options)
    return {row: [run.key for run in own] for row, own in plan.items()}


@pytest.mark.parametrize("size", ["laptop", "paper"])
def test_the_papers_rows_use_the_papers_model_whatever_the_study_has_set(size):
    own = {"train.init": "shipped", "model.depth": 5, "model.movement.branches": ["camera"]}
    study = changed(Params.load(), own)
    for name, row in ROWS.items():
        params = changed(study, overrides_of(row, size))
        assert params.train.init is None
        assert ("camera" in params.model.reads("movement")) == (name == "ours")
        assert (params.features.encoder == "resnet50") == (name != "ours")
        assert (params.model.architecture != "lwsrnet") == (name in BASELINE_ROWS)
    assert changed(study, overrides_of(ROWS["lwsrnet"], size)).model.depth == 3


def test_at_the_papers_size_lwsrnet_is_params_paper_txt():
    row = changed(Params.load(), overrides_of(ROWS["lwsrnet"], "paper"))
    stated = read_overrides(sizes.PAPER_PARAMS) | {"model.sampled_frames": 16}
    assert row == changed(Params.load(), stated)


def test_every_row_and_seed_is_one_experiment_and_kinetics_waits_for_its_checkpoint(tmp_path):
    planned = keys(Params.load())
    assert set(planned) == set(ROWS) - {"kinetics"}
    assert len({key for own in planned.values() for key in own}) == 2 * len(planned)

    (checkpoint := tmp_path / "kinetics.pt").write_bytes(b"one")
    before = keys(Params.load(), kinetics=checkpoint)
    checkpoint.write_bytes(b"another")
    after = keys(Params.load(), kinetics=checkpoint)
    assert [row for row in before if before[row] != after[row]] == ["kinetics"]


def test_finished_runs_outlast_what_changes_no_result(tmp_path, monkeypatch):
    make_study(tmp_path)
    monkeypatch.chdir(tmp_path)

    def key():
        return runs.planned("row", {}, Params.load(), runs.study_digest()).key

    first = key()
    (tmp_path / "checkpoints/new.pt").write_text("one")
    Study(tmp_path).set_params(machine={"workers": 3})
    assert key() == first
    Study(tmp_path).set_params(saliency={"checkpoint": "checkpoints/new.pt"})
    named = key()
    (tmp_path / "checkpoints/new.pt").write_text("another")
    assert len({first, named, key()}) == 3


def test_a_kinetics_checkpoint_that_does_not_fit_is_refused_before_any_row(tmp_path, monkeypatch):
    torch.save({"conv2.weight": torch.zeros(128, 64, 3, 3, 3)}, tmp_path / "c3d.pt")
    monkeypatch.setattr(runs, "_experiment", pytest.fail)
    with pytest.raises(InputError, match=r"(?s)--kinetics: .*no layer.*--size paper"):
        tables(["overall"], kinetics=tmp_path / "c3d.pt")


def test_a_study_of_one_task_leaves_out_the_rows_of_the_other():
    planned = keys(changed(Params.load(), {"train.tasks": ["scale"]}))
    assert set(ROWS) - set(planned) == {"kinetics", "ro-textcnn", "flow", "all-four"}


@pytest.mark.parametrize("text", ["-S model.depth", "--queue", "-S a=[1", "-S 'a=1"])
def test_a_broken_file_of_overrides_is_named(text, tmp_path):
    (tmp_path / "paper.txt").write_text(text)
    with pytest.raises(InputError, match=r"paper\.txt: must be"):
        read_overrides(tmp_path / "paper.txt")


def test_a_wrong_table_or_folder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Use one of overall, depth"):
        tables(["deep"])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not a study"):
        tables()


def test_tables_run_as_experiments_in_a_study_and_go_on_after_a_stop(tmp_path, monkeypatch, capsys):
    make_study(tmp_path)
    study = Study(tmp_path)
    study.set_params(**TINY | {"train": {"tasks": ["scale"]}})
    monkeypatch.chdir(study.root)
    monkeypatch.setitem(TABLES, "overall", ("dcr", "kinetics"))
    monkeypatch.setitem(TABLES, "depth", ("dcr",))
    monkeypatch.setattr(sizes, "LAPTOP", {})
    before = (study.root / "params.yaml").read_bytes()

    stopped = patch.object(runs, "_collect", side_effect=KeyboardInterrupt)
    with stopped, pytest.raises(KeyboardInterrupt):
        tables(["overall", "depth"], seeds=1)
    shutil.rmtree("reports")  # and only DVC knows that the name is taken
    tables(["overall", "depth"], seeds=1)
    with patch.object(runs, "_experiment", side_effect=AssertionError):
        tables(["overall"], seeds=1)
    assert re.findall(r"(\d) experiments, of which (\d)", capsys.readouterr().err) == [
        ("1", done) for done in "001"
    ]

    assert re.fullmatch(r"dcr-seed0-\w+\n", study.run("dvc", "exp", "list", "--name-only"))
    assert (study.root / "params.yaml").read_bytes() == before
    written = pd.read_csv("reports/tables/laptop/overall.csv").set_index("model")
    assert written.accuracy.isna().tolist() == [False, True]
    ref = study.run("git", "for-each-ref", "--format=%(refname)", "refs/exps/*/*/dcr-*").strip()
    metrics = json.loads(study.run("git", "show", f"{ref}:metrics.json"))
    assert written.accuracy["DCR"] == metrics["scale"]["accuracy"]
    confusion = pd.read_csv("reports/tables/laptop/confusion/dcr-scale.csv", index_col=0)
    assert confusion.to_numpy().sum() == metrics["scale"]["shots"]

    (study.root / "splits.csv").write_text("film,split,source,genre\nsample-01,test,,\n")
    tables(["depth"], seeds=1, dry=True)
    assert capsys.readouterr().out.startswith("waiting\tdcr-seed0")
