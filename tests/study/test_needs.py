import runpy
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from conftest import ROOT
from filmgrammar.errors import InputError
from filmgrammar.network.blueprint import InputParams
from filmgrammar.study.needs import read_need


@pytest.fixture
def needs(tmp_path, monkeypatch):
    """Runs the stage with this `train.init`, which holds `content`."""
    monkeypatch.chdir(tmp_path)

    def run(init, content="one"):
        file = Path(init) if Path(init).suffix else Path(init, "scale.safetensors")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content)
        Path("params.yaml").write_text(f"train:\n  init: {init}\n")
        runpy.run_path(ROOT / "stages/needs.py")["main"]()
        return read_need("train")

    return run


def test_a_checkpoint_that_dvc_cannot_watch_is_pointed_out(needs, capsys):
    assert needs("checkpoints/old") != needs("checkpoints/old", "another")
    assert not capsys.readouterr().err
    needs("c3d.pt")
    assert "DVC will not notice" in capsys.readouterr().err


@pytest.mark.parametrize("init", ["models", "./models/scale.safetensors", "data/folds/scale/1"])
def test_a_start_that_dvc_would_delete_is_refused_while_it_is_still_there(needs, init):
    with pytest.raises(InputError, match="Copy this into checkpoints/"):
        needs(init)


def test_training_depends_on_every_section_that_a_models_card_holds():
    """Records can stay the same when a section changes, as when a checkpoint is moved."""
    stage = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]["train"]["do"]
    assert {"model", "train", *InputParams.model_fields} <= set(stage["params"])
