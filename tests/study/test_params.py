import shlex
from pathlib import Path

import pytest
from dvc.utils.hydra import apply_overrides

from filmgrammar.errors import InputError
from filmgrammar.modalities.reads import READS
from filmgrammar.study.params import Params

ROOT = Path(__file__).parent.parent.parent


def test_params_yaml_holds_the_defaults_that_the_commands_use():
    assert Params.load(ROOT / "params.yaml") == Params()


def test_the_papers_settings_apply(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_bytes((ROOT / "params.yaml").read_bytes())
    apply_overrides(str(path), shlex.split((ROOT / "params.paper.txt").read_text())[1::2])
    params = Params.load(path)
    assert (params.frames.segments, params.model.width, params.flow.model) == (16, 64, "flownet2")
    assert (params.train.epochs, params.train.milestones) == (80, (20, 40, 60))
    assert params.model.movement.branches == ("movement",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("model: {dept: 4}", "model.dept is not a param. Did you mean depth?"),
        ("trian: {}", "trian is not a param. Did you mean train?"),
        ("model: {depth: 9}", "model.depth is 9. It should be less than or equal to 5"),
        ("model: {backbone: vgg}", "model.backbone: 'vgg' is not one of c3d, r2plus1d, r3d"),
        ("model: {scale: {modalities: [], branches: []}}", "model.scale: name at least one"),
        ("model: {architecture: vit}", "model.architecture: 'vit' is not one of lwsrnet, tsn"),
        (
            "model: {scale: {modalities: [camera], branches: []}}",
            "model.scale.modalities.0: 'camera' is not",
        ),
        ("train: [", "not valid YAML"),
    ],
)
def test_a_bad_param_is_named(tmp_path, text, words):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(InputError) as error:
        Params.load(tmp_path / "params.yaml")
    assert f"params.yaml: {words}" in str(error.value)


def test_fewer_segments_need_no_other_change():
    params = Params.model_validate({"frames": {"segments": 2, "candidates": 1}})
    assert (params.flow.frames, params.saliency.frames, params.features.frames) == (2, 2, 2)


def test_only_what_a_trained_model_reads_is_needed():
    def needed(tasks, **model):
        return Params.model_validate({"model": model, "train": {"tasks": tasks}}).needed()

    frames_alone = {"modalities": ["frame"], "branches": ["movement"]}
    assert needed(["scale"]) == {"segmentation", "saliency", "features"}
    assert needed(["movement"]) == {"flow", "camera", *READS["camera"]}
    assert needed(["movement"], movement=frames_alone) == set()
    assert needed(["scale", "movement"], architecture="camhid") == {"flow"}


def test_commands_take_a_studys_params_and_ignore_another_projects(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_text("n_films: 3\ndata:\n  rows: 9\n")
    assert Params.nearby(path) == Params()
    path.write_text((ROOT / "params.yaml").read_text().replace("depth: 3", "depth: 4"))
    assert Params.nearby(path).model.depth == 4


@pytest.mark.parametrize(
    ("text", "depth"),
    [
        ("\ufeffdata:\r\n# ours\r\n\r\n  films: films\r\n", 4),
        ("data: {labels: labels, films: films}\n", 4),
        ("data:\n  rows: 9\nother:\n  films: 3\n", 3),
        ("data:\r\n" + "  a: 1\r\n" * 500, 3),
    ],
    ids=["saved on Windows", "on one line", "films elsewhere", "a long section"],
)
def test_a_studys_params_are_known_however_they_are_saved(tmp_path, text, depth):
    (path := tmp_path / "params.yaml").write_bytes(f"{text}model:\n  depth: 4\n".encode())
    assert Params.nearby(path).model.depth == depth
