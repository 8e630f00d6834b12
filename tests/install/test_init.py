import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from filmgrammar.errors import InputError
from filmgrammar.study.git import git
from filmgrammar.study.init import make_study, warn_if_outdated
from filmgrammar.study.params import Params
from filmgrammar.study.stamps import ALL_PARAMS, CHECKS, PROJECT, STAMPS, stage_scripts, stamps
from filmgrammar.study.workspace import bring_untracked


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}


def stages_of(folder):
    stages = YAML(typ="safe").load(folder / "dvc.yaml")["stages"]
    return {name: stage.get("do", stage) for name, stage in stages.items()}


def repository(folder, files):
    write(folder, files)
    git(folder, "init")
    git(folder, "config", "user.name", "Owner")
    git(folder, "config", "user.email", "owner@example.org")
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Begin")


def test_a_study_has_the_stages_and_params_of_the_checkout_and_names_no_code(tmp_path):
    study = tmp_path / "new" / "my study"
    make_study(study)
    ours, theirs = stages_of(PROJECT), stages_of(study)
    assert list(theirs) == list(ours)
    assert theirs.pop("stamps")["always_changed"]
    for name, stage in theirs.items():
        assert stage["cmd"].split()[:3] == ["filmgrammar", "stage", name]
        assert {**stage, "cmd": ""} == {**ours[name], "cmd": ""}
        assert not any(dep.startswith(("pipeline", "stages")) for dep in stage["deps"])
    params = Params.load(study / "params.yaml")
    assert params == Params.load(PROJECT / "params.yaml")
    assert all((study / path).exists() for _, path in params.data if isinstance(path, Path))
    write(study, {"films/a.mp4": "", "films/a.srt": "", "other/B.MOV": "", "data/x": ""})
    assert git(study, "status", "--short") == ""


def test_each_stage_depends_on_its_own_stamp_and_on_no_stamp_that_is_not_written():
    assert CHECKS.is_file() and ALL_PARAMS.is_file()
    stages, written = stages_of(PROJECT), {path.as_posix() for path in stamps()}
    assert set(stages) == set(stage_scripts())
    del stages["stamps"]
    for name, stage in stages.items():
        deps = {dep.replace("${item}", "scale") for dep in stage["deps"]}
        assert f"data/stamps/{name}.code" in deps
        assert {dep for dep in deps if dep.startswith("data/stamps")} <= written


def test_a_second_init_keeps_every_file_and_brings_back_a_missing_one(tmp_path):
    make_study(tmp_path)
    write(tmp_path, {"params.yaml": "mine", "splits.csv": "", "metrics.json": "{}"})
    write(tmp_path, {"dvc.lock": "path: data/stamps"})
    before = contents(tmp_path)
    (tmp_path / "dvc.yaml").unlink()
    make_study(tmp_path)
    assert contents(tmp_path) == before


def test_a_repository_keeps_its_author_and_its_unfinished_work(tmp_path):
    repository(tmp_path, {".gitignore": "*.txt\n", "thesis.md": "one"})
    write(tmp_path, {"thesis.md": "two", "staged.md": "", "labels/a.csv": "start,end"})
    git(tmp_path, "add", "staged.md")
    before = contents(tmp_path)
    make_study(tmp_path)
    assert before.items() <= contents(tmp_path).items()
    status = git(tmp_path, "status", "--short").splitlines()
    assert status == ["A  staged.md", " M thesis.md", "?? labels/a.csv"]
    assert git(tmp_path, "log", "--format=%an").split() == ["Owner", "Owner"]


@pytest.mark.parametrize("tracked", [True, False])
def test_a_folder_joins_the_repository_above_only_if_it_is_part_of_it(tmp_path, tracked):
    repository(tmp_path, {"study/notes.md" if tracked else "notes.md": ""})
    make_study(tmp_path / "study")
    assert (tmp_path / "study/.git").exists() != tracked
    assert git(tmp_path, "rev-list", "--count", "HEAD") == ("2\n" if tracked else "1\n")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dvc.yaml", "another pipeline"),
        ("params.yaml", "another project"),
        ("labels", "is a file"),
        ("metrics.json", "would write over"),
        ("data/frames/1.png", "would write over"),
        ("models/scale.safetensors", "would write over"),
    ],
)
def test_a_folder_whose_files_are_in_the_way_is_left_untouched(tmp_path, name, cause):
    write(tmp_path, {name: "mine"})
    with pytest.raises(InputError, match=cause):
        make_study(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}
    assert not (tmp_path / ".git").exists()


def test_a_broken_link_is_not_written_through(tmp_path):
    (tmp_path / "splits.csv").symlink_to(tmp_path / "elsewhere.csv")
    make_study(tmp_path)
    assert not (tmp_path / "elsewhere.csv").exists()


def test_a_machine_without_git_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="git is not installed"):
        make_study(tmp_path)


def test_stages_from_another_version_are_pointed_out(tmp_path, monkeypatch, capsys):
    make_study(tmp_path)
    monkeypatch.chdir(tmp_path)
    first, rest = Path("dvc.yaml").read_text().split("\n", 1)
    for text, warned in [(f"{first}\n{rest}# my note\n", False), (f"{first}0\n{rest}", True)]:
        Path("dvc.yaml").write_text(text)
        capsys.readouterr()
        warn_if_outdated()
        assert ("filmgrammar init ." in capsys.readouterr().err) == warned


def test_an_experiments_copy_gets_links_to_the_films_and_copies_of_new_labels(
    tmp_path, monkeypatch
):
    make_study(tmp_path)
    copy = tmp_path / ".dvc/tmp/exps/copy"
    subprocess.run(["git", "clone", "--quiet", tmp_path, copy], check=True)
    write(tmp_path, {"films/reel 1/é.mp4": "film", "labels/é.csv": "new", "notes.md": ""})
    write(tmp_path, {"splits.csv": "changed since the experiment was queued"})
    monkeypatch.chdir(copy)
    bring_untracked()
    assert Path("films/reel 1/é.mp4").readlink() == tmp_path / "films/reel 1/é.mp4"
    assert Path("labels/é.csv").read_text() == "new"
    assert not Path("labels/é.csv").is_symlink()
    assert git(copy, "status", "--short", "-z") == "?? labels/é.csv\0"


def test_films_in_a_linked_folder_which_dvc_does_not_see_reach_the_shots_stage(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"params.yaml": "data:\n  films: mine\n", "mine/a.mp4": "", "disk/b.mp4": ""})
    stamp = STAMPS / "films.links"
    assert stamp.as_posix() in stages_of(PROJECT)["shots"]["deps"]
    seen = [stamps()[stamp]]
    Path("mine/archive").symlink_to(tmp_path / "disk")
    for change in ({}, {"disk/c.mp4": ""}, {"disk/c.mp4": "cut anew"}, {"disk/notes.txt": ""}):
        write(tmp_path, change)
        seen.append(stamps()[stamp])
    assert (seen[0], len(set(seen)), seen[-1]) == (b"none", 4, seen[-2])
