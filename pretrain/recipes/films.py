"""The labelled real films as shot records, made as the pipeline makes them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from filmgrammar.dataset.copies import Fingerprint, fingerprint
from filmgrammar.frames.extract import extract
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.frames import FramesParams
from filmgrammar.params.labels import LabelsParams
from filmgrammar.shots.table import make_table
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import Film, find_films
from filmgrammar.video.probe import probe
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of, remembered


@dataclass(frozen=True)
class LabelledFilm:
    name: str
    shots: pd.DataFrame  # a shot table of the labelled ranges, with `scale` and `movement`
    records: StoredFilm  # one for each row

    def fingerprint(self) -> Fingerprint:
        return fingerprint(self.records, self.shots.end_s - self.shots.start_s)


def labelled_films(data: Path = Path("data")) -> list[LabelledFilm]:
    films = find_films([data / "films"])
    labels = read_labels(data / "labels", LabelsParams(), {f.name: probe(f.path) for f in films})
    return [_labelled(film, labels[labels.film == film.name]) for film in films]


def _labelled(film: Film, labels: pd.DataFrame) -> LabelledFilm:
    source = key_of(content_digest(film.path), code_digest("filmgrammar.frames.extract"))
    times_file, _ = remembered(
        key_of("times", source), lambda path: np.save(path, frame_times(film.path)), suffix=".npy"
    )
    times = np.load(times_file)
    ranges = np.abs(times - labels[["start_s", "end_s"]].to_numpy()[..., None]).argmin(axis=-1)
    shots = make_table(film, probe(film.path), times, ranges.tolist())
    shots[["scale", "movement"]] = labels[["scale", "movement"]].to_numpy()
    write = partial(write_records, records=extract(film.path, shots, FramesParams()))
    records_file, _ = remembered(key_of("records", source, ranges.tolist()), write)
    return LabelledFilm(film.name, shots, StoredFilm([records_file]))
