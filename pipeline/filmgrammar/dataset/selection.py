"""Reading shots and their records out of a finished manifest."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pandas as pd

from filmgrammar.classes import Task
from filmgrammar.dataset.copies import Fingerprint, fingerprint
from filmgrammar.errors import InputError
from filmgrammar.frames.record import Record
from filmgrammar.frames.store import StoredFilm
from filmgrammar.study.layout import records_file, stage_of

OPEN_FILMS = 32


def labelled_shots(manifest: pd.DataFrame, task: Task, split: str) -> pd.DataFrame:
    """The shots that a task can use in a split. There is at least one."""
    shots = manifest[(manifest.split == split) & manifest[task].notna()]
    if shots.empty:
        raise InputError(
            f"no {split} film has a usable {task} label. Label more films, choose the splits in "
            f"data.splits, or take {task} out of train.tasks."
        )
    return shots


class Records:
    """A shot's record by film and number, with the frames and the named modalities."""

    def __init__(self, modalities: Iterable[str] = ()) -> None:
        self.stages = ["frames", *sorted(set(map(stage_of, modalities)) - {"frames"})]

    def files(self, film: str) -> list[Path]:
        return [records_file(stage, film) for stage in self.stages]

    def __call__(self, film: str, shot: int) -> Record:
        return _opened(self, film, os.getpid())[shot - 1]


@lru_cache(maxsize=OPEN_FILMS)
def _opened(records: Records, film: str, _process: int) -> StoredFilm:
    """Loader workers must not share an open file, and so its position, with their parent."""
    return StoredFilm(records.files(film))


def fingerprints(shots: pd.DataFrame) -> dict[str, Fingerprint]:
    """One for each group, named by its first film: the clips of one source are one film."""
    record_of = Records()
    return {
        own.film.iloc[0]: fingerprint(map(record_of, own.film, own.shot), own.end_s - own.start_s)
        for _, own in shots.groupby("group")
    }
