import os
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def git_knows_nobody(monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_") or name == "EMAIL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@dataclass
class Environment:
    """A virtual environment with the wheel in it, which borrows the dependencies of this one."""

    root: Path
    home: Path

    @classmethod
    def of(cls, wheel, root, home):
        venv.create(root, symlinks=True)
        made = cls(root, home)
        pip = [sys.executable, "-m", "pip", "--python", root / "bin/python"]
        made.run(root, *pip, "install", "--no-deps", "--no-index", "--no-compile", wheel)
        (made.package.parent / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        return made

    @property
    def package(self):
        return Path(sysconfig.get_path("purelib", "venv", {"base": self.root})) / "filmgrammar"

    @property
    def variables(self):
        """Those of a newcomer: nothing leads to the checkout, and git knows no user."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PYTHONPATH"))}
        path = [self.root / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        return kept | {
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": str(self.home),
            "HF_HOME": kept.get("HF_HOME", str(Path.home() / ".cache/huggingface")),
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def run(self, folder, *command, **variables):
        """What the command printed, both streams together. It must succeed."""
        done = subprocess.run(
            command,
            cwd=folder,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        return done.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # by way of the source archive
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def install(wheel, tmp_path_factory):
    return lambda: Environment.of(wheel, *map(tmp_path_factory.mktemp, ("venv", "home")))


@pytest.fixture(scope="session")
def installed(install):
    return install()
