"""The shots and the frame times of many films, each found once and then remembered."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from filmgrammar.labels.clock import Clock
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.edits import Boundaries, table_of
from filmgrammar.shots.table import typed
from filmgrammar.video.discover import Film
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import key_of, weights_digest
from filmgrammar.work.runner import Outcome, run
from filmgrammar.work.step import Job, Step

WHOLE = ShotsParams(detector="none")


def write_shots(path: Path, table: pd.DataFrame) -> None:
    """One film's table as the memo holds it: in a form that is quick to read, and nameless."""
    shots = pa.Table.from_pandas(table.drop(columns=["film", "source"]), preserve_index=False)
    with path.open("wb") as file, pa.ipc.new_stream(file, shots.schema) as stream:
        stream.write_table(shots)


def read_shots(job: Job, path: Path) -> pa.Table:
    shots = pa.ipc.open_stream(path.read_bytes()).read_all()
    for column, text in {"film": job.name, "source": str(job.files[0].absolute())}.items():
        shots = shots.append_column(column, pa.repeat(text, len(shots)))
    return shots


def joined(tables: Iterable[pa.Table]) -> pd.DataFrame:
    return typed(pa.concat_tables(tables, promote_options="permissive").to_pandas())


class Detect(Step):
    def recipe(self) -> str:
        return key_of("shots", code_digest(__name__), weights_digest("cuts"))

    def load(self) -> Callable[..., None]:
        from filmgrammar.shots.detect import detect_shots

        return lambda path, film, params: write_shots(
            path, detect_shots(film, params, show_progress=True)
        )


def detected(
    films: Iterable[tuple[Film, ShotsParams]], *, ray: str | None = None
) -> Outcome[pa.Table]:
    """Each film's shots, by the params that come with it and without anybody's edits."""
    jobs = [Job(film.name, (film.path,), (film, params), params) for film, params in films]
    return run(Detect(), jobs, read_shots, title="shots", ray=ray)


@dataclass(frozen=True)
class Timed:
    times: np.ndarray  # each frame's start, and then the film's end
    rate: str
    start_timecode: str | None
    warning: str | None

    @property
    def clock(self) -> Clock:
        frames = np.arange(len(self.times)), self.times
        return Clock(Fraction(self.rate), self.start_timecode, self.times[-1], lambda: frames)


class Time(Step):
    def recipe(self) -> str:
        return key_of("times", code_digest(__name__))

    def load(self) -> Callable[..., None]:
        from filmgrammar.video.decode import read_timeline
        from filmgrammar.video.probe import probe

        def write(path: Path, film: Film) -> None:
            timeline = read_timeline(info := probe(film.path))
            known = json.dumps([str(info.rate), info.start_timecode, timeline.warning])
            path.write_bytes(f"{known}\n".encode() + timeline.times.astype("<f8").tobytes())

        return write


def timed(films: Sequence[Film], *, ray: str | None = None) -> Outcome[Timed]:
    def read(_: Job, path: Path) -> Timed:
        known, times = path.read_bytes().split(b"\n", 1)
        return Timed(np.frombuffer(times, "<f8"), *json.loads(known))

    jobs = [Job(film.name, (film.path,), (film,)) for film in films]
    return run(Time(), jobs, read, title="frame times", ray=ray)


@dataclass(frozen=True)
class Given:
    boundaries: Boundaries
    frames: Timed

    def table(self, film: Film) -> pd.DataFrame:
        return table_of(film, self.boundaries, self.frames.times, self.frames.warning)
