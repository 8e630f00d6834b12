import os
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import filmgrammar
from filmgrammar.work import workers
from made_films import encode, shot

ROOT = Path(__file__).parents[2]
FILMS = 5
PADDING = 70_000  # which makes a film large enough for its digest to be noted
# Workers at once, though these films are too small to gain from them.
START = (
    # Tests that a shell runs in the background inherit an ignored Ctrl-C.
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    "from filmgrammar.work import runner; runner.WORTH_BYTES = 0; options = []\n"
)
PROGRAMS = {
    "analyze": "import sys; sys.argv[1:] = ['analyze', 'films', '-o', 'data/shots.csv', *options]\n"
    "from filmgrammar.cli.main import main; main()",
    "stages": "import runpy\nfor stage in ('shots', 'frames', 'saliency'):\n"
    f"    runpy.run_path({str(ROOT)!r} + f'/stages/{{stage}}.py', run_name='__main__')",
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty memo and one core, until a test says otherwise."""
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FILMGRAMMAR_CORES", "1")
    for name in ("FILMGRAMMAR_MEMO_GB", "FILMGRAMMAR_RAY"):
        monkeypatch.delenv(name, raising=False)
    yield tmp_path / "cache"
    while workers._idle:
        workers._idle.pop().dismiss()


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """A study's films, labels and params."""
    root = tmp_path_factory.mktemp("clips")
    for folder in ("films", "labels"):
        (root / folder).mkdir()
    for number in range(FILMS):
        pictures = [*shot(number, 12 + number), *shot(number + 1, 12)]
        with encode(root / f"films/{number}.mp4", pictures).open("ab") as film:
            film.write(PADDING.to_bytes(4) + b"free" + bytes(PADDING - 8))
        (root / f"labels/{number}.csv").write_text("start,end,scale,movement\n0,0.4,MS,pan\n")
    params = {"data": {"films": "films"}, "frames": {"long_side": 160}}
    YAML().dump(params, root / "params.yaml")
    return root


@dataclass
class Way:
    """`analyze`, or the stages from `shots` to a modality, in a folder of its own."""

    name: str
    root: Path

    def start(self, cores=1, prelude="", **environment):
        """As a process, which is a script with no __main__ guard."""
        paths = [str(Path(filmgrammar.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        own = {"FILMGRAMMAR_CORES": str(cores), "PYTHONPATH": os.pathsep.join(paths)}
        script = self.root / "script.py"
        script.write_text(f"{START}{prelude}\n{PROGRAMS[self.name]}")
        return subprocess.Popen(
            [sys.executable, script],
            cwd=self.root,
            env=os.environ | own | environment,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def call(self):
        """In this process. Returns what the command exits with: nothing, 1 or a message."""
        with chdir(self.root), pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["filmgrammar"])
            try:
                exec(PROGRAMS[self.name], {"options": []})
            except SystemExit as end:
                return end.code or None

    def outputs(self):
        files = (self.root / "data").rglob("[!.]*.*")
        here = str(self.root).encode()
        return {str(f.relative_to(self.root)): f.read_bytes().replace(here, b"") for f in files}


@pytest.fixture(params=PROGRAMS, scope="session")
def undisturbed(request, clips, tmp_path_factory):
    """A finished run, on one core."""
    way = Way(request.param, shutil.copytree(clips, tmp_path_factory.mktemp("plain") / "study"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FILMGRAMMAR_CACHE", str(way.root / "cache"))
        patch.setenv("FILMGRAMMAR_CORES", "1")
        assert way.call() is None
    assert len(way.outputs()) == {"analyze": 1, "stages": 1 + 2 * FILMS}[way.name]
    return way


@pytest.fixture
def way(undisturbed, clips, tmp_path):
    return Way(undisturbed.name, shutil.copytree(clips, tmp_path / "study"))
