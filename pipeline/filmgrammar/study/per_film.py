"""Running a stage film by film, through the memo."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from filmgrammar.cores import gpu_in_sight
from filmgrammar.files import whole_file
from filmgrammar.frames.record import Entries, Record
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.modalities.reads import IN_THREADS
from filmgrammar.params.flow import FlowParams
from filmgrammar.params.section import Section
from filmgrammar.progress import track
from filmgrammar.study.layout import SHOTS, records_file
from filmgrammar.study.needs import skipped
from filmgrammar.threads import in_threads
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import key_of, weights_digest
from filmgrammar.work.runner import run
from filmgrammar.work.step import Job, Step

Build = Callable[..., Callable[[Record], Entries]]


def write_films(
    stage: str, step: Step, jobs: Sequence[Job], digests: Mapping[str, str] | None = None
) -> None:
    """Write each film's records into the stage's folder. `digests` are what the films must have."""

    def copy(job: Job, entry: Path) -> None:
        with whole_file(records_file(stage, job.name)) as draft:
            shutil.copyfile(entry, draft)

    outcome = run(step, jobs, copy, title=stage)
    if digests:
        outcome.expect(digests, "the film has changed since its shots were found. Run `dvc repro`.")
    outcome.check()
    outcome.say_work(stage)


@dataclass(frozen=True)
class Modality(Step):
    stage: str
    build: Build
    params: Section | None

    @property
    def uses_gpu(self) -> bool:
        return self.stage != "camera"

    @property
    def _shots_at_once(self) -> bool:
        if isinstance(self.params, FlowParams):
            return self.params.model in ("shipped", "dis") and not gpu_in_sight()
        return self.stage in IN_THREADS

    def recipe(self) -> str:
        settings = self.params.model_dump() if self.params else {}
        weights = weights_digest(self.stage, settings.get("checkpoint"))
        return key_of(self.stage, code_digest(self.build.__module__, __name__), settings, weights)

    def load(self) -> Callable[..., None]:
        entries = self.build(self.params) if self.params else self.build()

        def write(path: Path, film: str, sources: Sequence[Path]) -> None:
            records = StoredFilm(sources)
            made = (in_threads if self._shots_at_once else map)(entries, records)
            write_records(path, track(made, f"{self.stage}, {film}", len(records)))

        return write


def for_each_shot(
    stage: str, build: Build, params: Section | None = None, *, after: Sequence[str] = ("frames",)
) -> None:
    """Add a modality's entries to the records that the stages in `after` wrote."""
    if skipped(stage):
        return
    jobs = []
    for film in pd.read_parquet(SHOTS, columns=["film"]).film.unique():
        sources = tuple(records_file(earlier, film) for earlier in after)
        jobs.append(Job(film, sources, (film, sources)))
    write_films(stage, Modality(stage, build, params), jobs)
