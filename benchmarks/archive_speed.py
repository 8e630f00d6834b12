"""What many films cost besides the work on each: for docs/archive.md and docs/benchmarks.md.

    python benchmarks/archive_speed.py [clips] [repro]

`clips` gives each step's CPU time a clip, in a folder of 500 and of 5,000. `repro` times
`dvc repro` with nothing to do, on 100 films, and needs a quiet machine.
"""

import io
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import median
from unittest.mock import patch

import cv2
import numpy as np
from skimage import data

from filmgrammar.cli.main import app
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.study.film_frames import Extract
from filmgrammar.study.init import make_study
from filmgrammar.study.stamps import stage_scripts
from filmgrammar.video.encode import write_video
from filmgrammar.work import runner
from filmgrammar.work.memo import SETTLED_NS, SMALL
from filmgrammar.work.step import Order, Report, Step, perform

LABELS = "start,end,scale,movement\n0,0.5,{},{}\n"
STAGES = ("shots", "frames", "segmentation", "manifest")


def clip_costs_ms(counts: Sequence[int] = (500, 5000)) -> dict[str, dict[int, float]]:
    """CPU milliseconds a clip, by step and by the number of clips in the folder.

    Each step really works on one clip, and the others get that result with a thumbnail of their
    own. All else is real: finding, probing, hashing, remembering, labels, splits and tables.
    """
    steps = {"analyze": _analyze, "analyze again": _analyze}
    steps |= {stage: lambda stage=stage: _stage(stage) for stage in STAGES}
    costs: dict[str, dict[int, float]] = {name: {} for name in steps}
    worked: dict[str, bytes] = {}
    for count in (10, *counts):  # the first few load the libraries and models
        with _study(cores="1"), patch.object(runner, "perform", _stand_in(worked)):
            _write_clip(Path("clip.mp4"), 0)
            for number in range(count):
                shutil.copyfile("clip.mp4", film := _labelled(number))
                with film.open("ab") as file:  # another size, and so other bytes
                    file.write((SMALL + number).to_bytes(4) + b"free")
                    file.truncate(file.tell() - 8 + SMALL + number)
            time.sleep(SETTLED_NS / 1e9)
            for name, step in steps.items():
                began = time.process_time()
                step()
                costs[name][count] = (time.process_time() - began) * 1000 / count
    return {name: {count: by_count[count] for count in counts} for name, by_count in costs.items()}


def idle_repro_s(films: int = 100, runs: int = 5) -> tuple[float, float]:
    """The median wall and CPU seconds of `dvc repro` in a finished study of short films."""
    with _study():
        for number in range(films):
            _write_clip(_labelled(number), number)
        params = Path("params.yaml")
        params.write_text(params.read_text().replace("epochs: 24", "epochs: 1"))
        _repro()
        walls, cpus = zip(*(_repro() for _ in range(runs)), strict=True)
    return median(walls), median(cpus)


@contextmanager
def _study(cores: str = "") -> Iterator[None]:
    """A new study as the working folder, with nothing remembered and nothing printed."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {
            "FILMGRAMMAR_CACHE": f"{folder}/cache",
            "FILMGRAMMAR_CORES": cores or os.environ.get("FILMGRAMMAR_CORES", ""),
            "DVC_SITE_CACHE_DIR": f"{folder}/dvc",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        quiet = io.StringIO()
        with patch.dict(os.environ, environment), redirect_stdout(quiet), redirect_stderr(quiet):
            make_study(Path(folder, "study"))
            with chdir(Path(folder, "study")):
                yield


def _labelled(number: int) -> Path:
    """The place for a film, whose label file this writes."""
    labels = LABELS.format(("CU", "MS", "LS")[number % 3], ("pan", "static")[number % 2])
    Path(f"labels/{number}.csv").write_text(labels)
    return Path(f"films/{number}.mp4")


def _write_clip(path: Path, seed: int) -> None:
    """Half a second of a pan over some part of a photograph."""
    chance = np.random.default_rng(seed)
    photo = np.rot90(data.astronaut(), chance.integers(4))
    top, left = chance.integers(0, 300, 2)
    write_video(path, (photo[top:, left + step :][:90, :160] for step in range(12)), Fraction(24))


def _stand_in(worked: dict[str, bytes]) -> Callable[[Order], Report]:
    chance, name = np.random.default_rng(0), f"copy in {Path.cwd()}"

    class Copy(Step):
        def recipe(self) -> str:
            return name

        def load(self) -> Callable[..., None]:
            return write

    def write(path: Path, recipe: str, is_frames: bool) -> None:
        if not is_frames:
            path.write_bytes(worked[recipe])
            return
        record = dict(StoredFilm([io.BytesIO(worked[recipe])])[0])
        record["thumbnail"] = cv2.resize(chance.uniform(0, 255, (3, 3)), record["thumbnail"].shape)
        write_records(path, [record])

    def stand_in(order: Order) -> Report:
        if order.recipe not in worked:
            report = perform(order)
            worked[order.recipe] = order.draft.read_bytes()
            return report
        job = replace(order.job, arguments=(order.recipe, isinstance(order.step, Extract)))
        return perform(replace(order, step=Copy(), recipe=name, job=job))

    return stand_in


def _analyze() -> None:
    app(["analyze", "films", "-o", "shots.csv"], standalone_mode=False)


def _stage(name: str) -> None:
    runpy.run_path(str(stage_scripts()[name]), run_name="__main__")


def _repro() -> tuple[float, float]:
    began, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(["dvc", "repro"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def main() -> None:
    wanted = sys.argv[1:] or ["clips", "repro"]
    if "clips" in wanted:
        print("| step | 500 clips | 5,000 clips |\n|---|--:|--:|")
        for name, costs in clip_costs_ms().items():
            print(f"| {name} |", *(f"{cost:.1f} ms |" for cost in costs.values()))
    if "repro" in wanted:
        print("dvc repro with nothing to do: {:.1f} s, and {:.1f} s of CPU".format(*idle_repro_s()))


if __name__ == "__main__":
    main()
