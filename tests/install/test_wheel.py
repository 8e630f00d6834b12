"""The built wheel, in an environment that knows nothing of the checkout."""

import json
import re
import shutil
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from ruamel.yaml import YAML

from made_films import encode, shots

ROOT = Path(__file__).parents[2]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_wheel_holds_every_file_of_the_package_and_its_terms(wheel):
    names = set(ZipFile(wheel).namelist())
    package = (ROOT / "pipeline").glob("filmgrammar/**/[!.]*")
    files = [path for path in package if path.is_file() and path.suffix != ".pyc"]
    assert {path.relative_to(ROOT / "pipeline").as_posix() for path in files} <= names
    assert {"py.typed", "LICENSE", "WEIGHTS.md"} <= {Path(name).name for name in names}


def test_the_version_is_the_same_everywhere(installed, tmp_path):
    assert installed.run(tmp_path, "filmgrammar", "--version") == f"filmgrammar {VERSION}\n"
    assert YAML().load(ROOT / "CITATION.cff")["version"] == VERSION
    assert f"## {VERSION}" in (ROOT / "CHANGELOG.md").read_text()


def test_the_shell_completes_commands_and_options(installed, tmp_path):
    def complete(line):
        asked = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return installed.run(
            tmp_path, "filmgrammar", _FILMGRAMMAR_COMPLETE="complete_bash", **asked
        ).split()

    assert complete("filmgrammar ana") == ["analyze"]
    assert complete("filmgrammar analyze --wh") == ["--whole"]


def test_help_imports_nothing_heavy(installed, tmp_path):
    imports = installed.run(tmp_path, "filmgrammar", "--help", PYTHONPROFILEIMPORTTIME="1")
    names = set(re.findall(r"\| +(\w+)", imports))
    assert "typer" in names
    assert not names & {"av", "cv2", "numpy", "pandas", "pydantic", "torch"}


def test_a_film_is_analysed_without_ffmpeg_and_then_offline(installed, tmp_path):
    film = encode(tmp_path / "film.mp4", shots(20, 24))
    command = (installed.root / "bin/filmgrammar", "analyze", film)
    installed.run(tmp_path, *command, "-o", "first.csv", PATH="")
    offline = {"HF_HUB_OFFLINE": "1", "FILMGRAMMAR_CACHE": str(tmp_path / "cache")}
    installed.run(tmp_path, *command, "-o", "second.csv", PATH="", **offline)
    table = pd.read_csv(tmp_path / "second.csv")
    assert table.end_frame.tolist() == [20, 44]
    assert table[["scale", "movement"]].notna().all(axis=None)
    assert table.equals(pd.read_csv(tmp_path / "first.csv"))


def test_a_study_outlives_its_environment_and_notices_an_upgrade(install, tmp_path):
    def ran(environment, study):
        return re.findall(
            r"Running stage '(\S+)'", environment.run(study, "dvc", "repro", "sample")
        )

    old, study, clone = install(), tmp_path / "study", tmp_path / "clone"
    old.run(tmp_path, "filmgrammar", "init", study)
    params = YAML().load(study / "params.yaml")
    params["sample"].update(films=3, shots=8, shot_frames=6, long_side=64)
    YAML().dump(params, study / "params.yaml")
    assert ran(old, study) == ["stamps", "sample"]
    old.run(study, "git", "add", ".")
    old.run(study, "git", "commit", "--message", "First run")
    old.run(tmp_path, "git", "clone", study, clone)
    shutil.copytree(study / ".dvc/cache/files", clone / ".dvc/cache/files")  # as `dvc pull` would
    shutil.rmtree(old.root)

    new = install()
    with (new.package / "cli/main.py").open("a") as file:
        file.write("# changed\n")
    assert ran(new, clone) == ["stamps"]
    assert new.run(clone, "git", "status", "--short") == ""
    assert "sample" not in json.loads(new.run(clone, "dvc", "status", "--json"))

    with (new.package / "render/moves.py").open("a") as file:
        file.write("# changed\n")
    assert ran(new, clone) == ["stamps", "sample"]
