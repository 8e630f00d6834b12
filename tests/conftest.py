import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from ruamel.yaml import YAML

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
PROJECT = ("dvc.yaml", "params.yaml", ".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore")
TINY = {
    "sample": {"films": 3, "shots": 8, "shot_frames": 18, "long_side": 160},
    "frames": {"segments": 2, "long_side": 160},
    "flow": {"frames": 1, "long_side": 96},
    "segmentation": {"frames": 1, "long_side": 96},
    "saliency": {"frames": 1, "long_side": 96},
    "features": {"frames": 1},
    "train": {"epochs": 2},
}


@pytest.fixture(scope="session", autouse=True)
def own_memo(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FILMGRAMMAR_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc")))
        yield


@dataclass
class Study:
    """A committed copy of the project with tiny params, for real commands."""

    root: Path

    def run(self, *command, check=True):
        """The command's output, both streams together. With check=False it must fail."""
        who = {f"GIT_{a}_{b}": "test" for a in ("AUTHOR", "COMMITTER") for b in ("NAME", "EMAIL")}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            command,
            cwd=self.root,
            env={**os.environ, **who, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == check, done.stdout
        return done.stdout

    def set_params(self, **sections):
        params = YAML().load(self.root / "params.yaml")
        for name, values in sections.items():
            params[name].update(values)
        YAML().dump(params, self.root / "params.yaml")

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", "Save")


@pytest.fixture(scope="session")
def make_study(tmp_path_factory):
    def make():
        study = Study(tmp_path_factory.mktemp("study"))
        for folder in ("stages", "pipeline/filmgrammar"):
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / folder, study.root / folder, ignore=ignore)
        for name in (
            *PROJECT,
            "films/.gitignore",
            "checkpoints/.gitignore",
            "labels/.gitkeep",
            "edits/.gitkeep",
        ):
            (study.root / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(ROOT / name, study.root / name)
        (study.root / "splits.csv").write_text("film,split,source,genre\n")
        study.set_params(**TINY)
        study.run("git", "init", "--quiet")
        study.commit()
        return study

    return make


@pytest.fixture
def study(make_study):
    return make_study()
