"""A row with a seed, run as a DVC experiment in a copy of the study, and the results that it left.

Results are filed under a digest of all that decides them. So an interrupted queue goes on where it
stopped, equal rows run once, and a changed label, param or source file is never served old figures.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from dvc.api import DVCFileSystem

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.experiments.rows import Overrides
from filmgrammar.experiments.sizes import changed
from filmgrammar.files import whole_file
from filmgrammar.frames.store import StoredFilm
from filmgrammar.progress import say
from filmgrammar.study.checkpoints import checkpoint_digests
from filmgrammar.study.git import git
from filmgrammar.study.layout import METRICS, REPORTS, records_file
from filmgrammar.study.params import Params
from filmgrammar.study.stamps import stamps
from filmgrammar.work.memo import content_digest, key_of

RUNS = REPORTS / "tables" / "runs"
LOG_LINES = 12  # of a failed experiment, that its message repeats


@dataclass(frozen=True)
class Run:
    name: str  # of the DVC experiment
    overrides: Overrides
    key: str

    @property
    def folder(self) -> Path:
        return RUNS / self.key

    @property
    def is_done(self) -> bool:
        return (self.folder / METRICS).is_file()

    def metrics(self) -> dict[str, Any]:
        return json.loads((self.folder / METRICS).read_bytes())

    def answers(self, task: Task) -> pd.DataFrame:
        """A row per test shot, indexed by `film` and `shot`, with `group`, `label` and `guess`."""
        table = pd.read_csv(self.folder / f"{task}.csv", dtype=str, keep_default_na=False)
        return table.set_index(["film", "shot"])


def study_digest() -> str:
    """Of the study's films, labels, edits and splits, and of the code and weights."""
    data = Params.load().data
    places = data.films, data.labels, data.edits, data.splits
    files = [file for place in places for file in (place, *sorted(place.rglob("[!.]*")))]
    contents = {file.as_posix(): content_digest(file) for file in files if file.is_file()}
    return key_of(contents, [text.decode() for _, text in sorted(stamps().items())])


def planned(name: str, overrides: Overrides, params: Params, study: str) -> Run:
    key = _key(overrides, params, study)
    return Run(f"{name}-{key}", overrides, key)


def _key(overrides: Overrides, params: Params, study: str) -> str:
    """A checkpoint counts only for the rows that name it."""
    seen = changed(params, overrides)
    maps = seen.flow, seen.segmentation, seen.saliency
    named = seen.train.init, *(section.checkpoint for section in maps)
    settings = seen.model_dump(exclude={"machine"})
    return key_of(study, settings, [*map(checkpoint_digests, named)])[:10]


def run_all(runs: Sequence[Run], params: Params) -> None:
    distinct = {run.key: run for run in runs}.values()
    waiting = [run for run in distinct if not run.is_done]
    say(f"{len(distinct)} experiments, of which {len(distinct) - len(waiting)} are done")
    for number, run in enumerate(waiting, 1):
        say(f"{number} of {len(waiting)}: {run.name} (log: {run.folder / 'log.txt'})")
        _experiment(run)
        if _key(run.overrides, Params.load(), study_digest()) != run.key:
            raise InputError(
                "the study's params, films, labels or code changed while the experiments ran, so "
                "their results would not compare. Run the command again."
            )
        _collect(run, params)


def _experiment(run: Run) -> None:
    """`--temp` leaves the study's own params, models and metrics as they are."""
    command = [sys.executable, "-m", "dvc", "exp", "run", "--temp", "--name", run.name]
    for name, value in run.overrides.items():
        command += ["-S", f"{name}={json.dumps(value, ensure_ascii=False)}"]
    # The stages call `python` or `filmgrammar`, which must be this installation's.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    run.folder.mkdir(parents=True, exist_ok=True)
    log = run.folder / "log.txt"
    # DVC refuses a name that is taken: by an earlier try, or by results that were deleted since.
    if git(Path(), "for-each-ref", f"refs/exps/*/*/{run.name}"):
        subprocess.run([*command[:4], "remove", run.name], capture_output=True)
    with log.open("wb") as file:
        done = subprocess.run(command, stdout=file, stderr=file, env={**os.environ, "PATH": path})
    if done.returncode:
        last = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES:])
        raise InputError(
            f"experiment {run.name} failed. {log} ends:\n{last}\n"
            "Mend that and run the command again: finished experiments are kept."
        )


def _collect(run: Run, params: Params) -> None:
    """The metrics come last, since they mark the run as done."""
    experiment, seen = DVCFileSystem(str(Path.cwd()), rev=run.name), changed(params, run.overrides)
    for task in seen.train.tasks:
        with experiment.open((REPORTS / "test" / f"{task}.csv").as_posix()) as file:
            answers = pd.read_csv(file, dtype=str, keep_default_na=False)
        if "features" in seen.model.reads(task):
            films = answers.groupby("film").shot
            answers["encoded"] = pd.concat(_encoded(experiment, *film) for film in films)
        with whole_file(run.folder / f"{task}.csv") as draft:
            answers.to_csv(draft, index=False)
    with whole_file(run.folder / METRICS) as draft:
        draft.write_bytes(experiment.read_bytes(METRICS.as_posix()))


def _encoded(experiment: DVCFileSystem, film: str, shots: pd.Series) -> pd.Series:
    """How many frames of each shot the frozen encoder looked at: it stops when it is sure."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "features.npz")
        copy.write_bytes(experiment.read_bytes(records_file("features", film).as_posix()))
        records = StoredFilm([copy])
        return shots.map(lambda shot: len(np.unique(records[int(shot) - 1]["features"], axis=0)))
