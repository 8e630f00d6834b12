import shutil
from pathlib import Path

import pytest

from filmgrammar.errors import InputError
from filmgrammar.params.data import DataParams
from filmgrammar.params.sample import SampleParams
from filmgrammar.render.sample import write_sample
from filmgrammar.study.material import SAMPLE_DATA, material
from filmgrammar.study.params import Params
from filmgrammar.training.preflight import preflight
from filmgrammar.video.discover import find_films


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    write_sample(folder, SampleParams(films=3, shots=8, shot_frames=6, long_side=64))
    return folder


@pytest.fixture(autouse=True)
def inside(sound, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sound, tmp_path / "study"))


def fault(**sections):
    params = Params.model_validate(sections)
    with pytest.raises(InputError) as error:
        data = material(params.data)
        preflight(params, data, find_films([data.films]))
    return str(error.value)


def test_every_unreadable_film_is_listed():
    for name in ("x.mp4", "y.mov"):
        Path("films", name).write_text("not a film")
    message = fault()
    assert all(words in message for words in ("x.mp4", "y.mov", "change the split"))


def test_a_label_file_without_its_film():
    Path("films/sample-02.mp4").unlink()
    assert "sample-02.csv" in fault()


def test_an_unknown_class():
    Path("labels/sample-01.csv").write_text("start,end,scale\n0,1,huge\n")
    assert 'sample-01.csv, line 2: unknown scale "huge"' in fault()


def test_too_few_labelled_films():
    Path("labels/sample-01.csv").unlink()
    assert "2 different labelled film(s)" in fault()


@pytest.mark.parametrize(
    ("section", "key"),
    [("flow", "checkpoint"), ("segmentation", "checkpoint"), ("saliency", "checkpoint"),
     ("train", "init")],
)  # fmt: skip
def test_a_checkpoint_that_cannot_be_had(section, key):
    assert f"{section}.{key}" in fault(**{section: {key: "nowhere.safetensors"}})


def test_an_empty_folder_that_the_user_named_is_not_swapped_for_the_sample():
    Path("mine").mkdir()
    assert "mine: no films" in fault(data={"films": "mine"})


def test_the_sample_stands_in_only_for_a_study_with_nothing_of_its_own(capsys):
    assert material(DataParams()) == DataParams()
    shutil.rmtree("films")
    assert "holds label files, but films/ holds no films" in fault()
    shutil.rmtree("labels")
    assert material(DataParams()) == SAMPLE_DATA
    assert "uses the rendered sample" in capsys.readouterr().err
