"""The `frames` stage's work: each film decoded once, into a record per shot."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from filmgrammar.frames.extract import extract
from filmgrammar.frames.store import write_records
from filmgrammar.params.frames import FramesParams
from filmgrammar.progress import track
from filmgrammar.study.per_film import write_films
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import key_of
from filmgrammar.work.step import Job, Step

READ = ["start_frame", "end_frame", "start_s", "end_s", "warning"]  # the last three follow the film


@dataclass(frozen=True)
class Extract(Step):
    params: FramesParams

    def recipe(self) -> str:
        return key_of("frames", code_digest(__name__), self.params)

    def load(self) -> Callable[..., None]:
        def write(path: Path, film: str, source: Path, shots: pd.DataFrame) -> None:
            records = extract(source, shots, self.params)
            write_records(path, track(records, f"frames, {film}", len(shots)))

        return write


def write_frames(table: pd.DataFrame, params: FramesParams) -> None:
    """`table` is the study's shot table."""
    films = table.drop_duplicates("film").set_index("film")
    sources = {film: Path(source) for film, source in films.source.items()}
    jobs = [
        Job(film, (sources[film],), (film, sources[film], shots), shots.end_frame.tolist())
        for film, shots in table[READ].groupby(table.film)
    ]
    write_films("frames", Extract(params), jobs, films.digest.to_dict())
