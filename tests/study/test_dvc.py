"""Real `dvc` commands on a tiny sample. Each test starts from the same finished run."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from safetensors.numpy import load_file

import filmgrammar

LEARNING = {"train@scale", "train@movement", "evaluate"}
PER_FILM = {"shots", "frames", "flow", "segmentation", "saliency", "camera", "features"}


def ran(output):
    return set(re.findall(r"Running stage '(\S+)'", output))


@pytest.fixture(scope="module")
def finished(make_study):
    study = make_study()
    output = study.run("dvc", "repro")
    study.commit()
    return study, output


@pytest.fixture
def study(finished, tmp_path):
    return type(finished[0])(shutil.copytree(finished[0].root, tmp_path / "study"))


def test_the_first_run_does_everything_and_the_second_nothing(finished):
    study, output = finished
    assert ran(output) == {"stamps", "sample", "needs", "added", "manifest", *PER_FILM, *LEARNING}
    assert "uses the rendered sample" in output
    manifest = pd.read_parquet(study.root / "data/manifest.parquet")
    assert sorted(manifest[["film", "split"]].drop_duplicates().split) == ["test", "train", "val"]
    metrics = json.loads((study.root / "metrics.json").read_text())
    for task in ("scale", "movement"):
        answers = pd.read_csv(study.root / f"reports/test/{task}.csv")
        assert len(answers) == manifest[manifest.split == "test"][task].count() > 0
        right = (answers.label == answers.guess).mean()
        assert metrics[task]["accuracy"] == pytest.approx(right, abs=1e-4)
        assert Image.open(study.root / f"reports/test/{task}.png").height > 126 * len(answers)
    assert ran(study.run("dvc", "repro")) == set()
    plots = study.run("dvc", "plots", "show", "--json")
    assert "scale confusion" in plots
    assert "val_accuracy" in plots


def test_analysis_with_the_trained_model_answers_as_evaluation_did(finished, monkeypatch):
    study, _ = finished
    monkeypatch.chdir(study.root)
    test = pd.read_parquet("data/manifest.parquet").query("split == 'test'").reset_index()
    table = filmgrammar.analyze(test.source[0], model="models")
    for task in ("scale", "movement"):
        answers = pd.read_csv(f"reports/test/{task}.csv")
        same = table[test[task].notna()].reset_index()
        pictures = same.kind == "picture"
        assert pictures.sum() >= 5
        assert same[task][pictures].tolist() == answers.guess[pictures].tolist()
        assert (same[f"{task}_confidence"] - answers.confidence).abs().max() < 2e-3


def test_a_deeper_model_reruns_only_training_and_evaluation(study):
    assert ran(study.run("dvc", "exp", "run", "-S", "model.depth=4")) == LEARNING
    assert "calibration_error" in study.run("dvc", "metrics", "diff")


def test_a_changed_source_file_touches_only_the_stages_that_use_it(study):
    for name, stages in [
        ("modalities/saliency/r3net.py", {"saliency", "added"}),
        ("network/losses.py", {"train@scale", "train@movement"}),
        ("weights/flow.safetensors", {"flow"}),
        ("cli/main.py", set()),
    ]:
        with (study.root / "pipeline/filmgrammar" / name).open("a") as file:
            file.write("# changed\n")
        study.run("dvc", "repro", "stamps")
        assert set(json.loads(study.run("dvc", "status", "--json"))) == stages
        study.run("git", "checkout", ".")


def test_a_temp_experiment_runs_its_own_copy_of_the_code(study):
    figures = study.root / "pipeline/filmgrammar/evaluation/figures.py"
    figures.write_text(figures.read_text() + '\nprint("imported", __file__)\n')
    assert re.search(r"imported \S+/\.dvc/tmp/exps/", study.run("dvc", "exp", "run", "--temp"))


def test_another_clone_pulls_the_models(study, tmp_path):
    study.run("dvc", "remote", "add", "--default", "shelf", str(tmp_path / "shelf"))
    study.commit()
    study.run("dvc", "push")
    study.run("git", "clone", "--quiet", ".", str(tmp_path / "clone"))
    clone = type(study)(tmp_path / "clone")
    clone.run("dvc", "pull")
    model = "models/movement.safetensors"
    assert (clone.root / model).read_bytes() == (study.root / model).read_bytes()
    assert ran(clone.run("dvc", "repro")) == {"stamps"}  # which each installation writes itself


def test_own_films_stay_out_of_git_and_only_new_work_is_done(study):
    for name in ("films", "labels"):
        shutil.copytree(study.root / "data/sample" / name, study.root / f"my-{name}")
    with (study.root / "my-films/sample-01.mp4").open("rb") as film:
        (study.root / "my-films/NEW.MP4").write_bytes(film.read() + b"\0\0\0\x08free")
    own = ("-S", "data.films=my-films", "-S", "data.labels=my-labels")
    output = study.run("dvc", "exp", "run", *own, "manifest")
    assert "shots: worked on 1 of 4" in output
    assert "frames: worked on 1 of 4" in output
    assert ".mp4" not in study.run("git", "log", "--all", "--name-only").lower()
    split = pd.read_parquet(study.root / "data/manifest.parquet").groupby("film").split.first()
    assert split["NEW"] == split["sample-01"]

    labels = study.root / "my-labels/sample-02.csv"
    changed = labels.read_text().replace("static", "pan")
    labels.unlink()
    labels.write_text(changed)
    assert ran(study.run("dvc", "repro", "manifest")) == {"manifest"}


def test_a_bad_param_stops_the_run_with_a_message(study):
    output = study.run("dvc", "exp", "run", "-S", "train.epochs=0", check=False)
    assert "error: params.yaml: train.epochs is 0" in output
    assert "Traceback" not in output


def test_the_guide_adds_a_backbone_and_a_modality_and_nothing_unread_is_computed(
    study, monkeypatch
):
    guide = (Path(__file__).parents[2] / "docs/extending.md").read_text()
    files = re.findall(r"Write `(\S+)`:\s+```python\n(.*?)```", guide, re.DOTALL)
    lines = re.findall(r"(?m)^dvc exp run (.*)", guide)
    assert len(files) == len(lines) == 2
    for name, code in files:
        (study.root / name).write_text(code)
    alone = "-S train.tasks=[scale] -S model.scale.branches=[]"
    output = study.run("dvc", "exp", "run", *shlex.split(" ".join([*lines, alone])))
    assert "added/edges: worked on 3 of 3" in output
    assert [file.parent.name for file in study.root.glob("data/*/sample-01.npz")] == ["frames"]
    weights = load_file(study.root / "models/scale.safetensors")
    assert weights["parts.trunk.lmf.projections.edges.0.weight"].shape[1] == 1
    assert weights["parts.trunk.wsfe.blocks.0.0.weight"].shape == (8, 1, 3, 3, 3)

    monkeypatch.setenv("PYTHONPATH", str(study.root / "pipeline"))
    film = pd.read_csv(study.root / "reports/test/scale.csv").film[0]
    path = f"data/sample/films/{film}.mp4"
    study.run("filmgrammar", "analyze", path, "--model", "models", "-o", "table.csv")
    guesses = pd.read_csv(study.root / "table.csv").dropna(subset="scale")
    both = guesses.merge(pd.read_csv(study.root / "reports/test/scale.csv"), on="shot")
    assert len(both) >= 5
    assert both.scale.tolist() == both.guess.tolist()


def test_dvc_sees_a_changed_checkpoint_and_not_the_number_of_workers(study):
    study.set_params(machine={"workers": 3})
    assert json.loads(study.run("dvc", "status", "--json")) == {}
    study.set_params(train={"init": "checkpoints/c3d.pt"})
    notes = set()
    for content in ("one", "another"):
        (study.root / "checkpoints/c3d.pt").write_text(content)
        study.run("dvc", "repro", "needs")
        notes.add((study.root / "data/needs/train.json").read_text())
    assert len(notes) == 2
    stale = json.loads(study.run("dvc", "status", "--json"))
    assert set(stale) == {"train@scale", "train@movement"}
    assert "data/needs/train.json" in str(stale["train@scale"])
