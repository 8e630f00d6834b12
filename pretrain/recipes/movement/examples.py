"""The measures that the Camera Branch learns from, each with its class and where it came from."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from filmgrammar.analysis.evidence import Evidence
from filmgrammar.classes import MOVEMENTS
from filmgrammar.frames.record import Record
from filmgrammar.modalities.entries.camera import entries
from filmgrammar.progress import track
from recipes.films import LabelledFilm
from recipes.movement.reshoot import ADDED_MOVES, LOCKED_OFF, jolted, varied, with_move
from recipes.movement.settings import CAMERA_READS, INPUTS

Example = tuple[str, str, bool, Record, str]  # film, source, whether untouched, record, movement


def real_examples(films: Iterable[LabelledFilm], rng: np.random.Generator) -> Iterator[Example]:
    for film in films:
        for movement, frames in zip(film.shots.movement, film.records, strict=True):
            if pd.isna(movement):
                continue
            record = Evidence(frames).record(CAMERA_READS, INPUTS)
            yield film.name, "real", True, record, movement
            for _ in range(2 if movement == "static" else 6):
                yield film.name, "real", False, varied(record, movement, rng), movement
            if movement == "static":
                yield film.name, "moved", False, jolted(record, rng), "shake"
            drift = np.abs(entries(record)["path"].cumsum(axis=0)).max()
            for added in ADDED_MOVES if movement == "static" and drift < LOCKED_OFF else ():
                yield film.name, "moved", False, with_move(record, added, rng), added


def rendered_examples(records: Iterable[Record], rng: np.random.Generator) -> Iterator[Example]:
    for record in map(dict, records):
        movement = MOVEMENTS[record["movement"]]
        yield "", "rendered", True, record, movement
        yield "", "rendered", False, varied(record, movement, rng), movement


def measured(examples: Iterable[Example]) -> pd.DataFrame:
    rows = [
        (film, source, untouched, entries(record)["camera"], MOVEMENTS.index(movement))
        for film, source, untouched, record, movement in track(examples, "measures")
    ]
    return pd.DataFrame(rows, columns=["film", "source", "untouched", "measures", "target"])
