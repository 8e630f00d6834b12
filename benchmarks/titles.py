"""Measures the shipped titles detector on real films, none of which it learnt from.

    PYTHONPATH=pretrain python benchmarks/titles.py DATA

Titles are the ranges in DATA/titles.csv, and pictures are the shots that have a scale label.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from filmgrammar.analysis.titles import TitlesDetector
from filmgrammar.frames.extract import extract
from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams
from filmgrammar.params.frames import FramesParams
from filmgrammar.shots.table import make_table
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import find_films
from filmgrammar.video.probe import probe
from recipes.films import labelled_films


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    shots = [
        (film.name, start_s, "picture", record)
        for film in labelled_films(data)
        for start_s, scale, record in zip(
            film.shots.start_s, film.shots.scale, film.records, strict=True
        )
        if pd.notna(scale)
    ]
    films = {film.name: film for film in find_films([data / "films"])}
    for name, titles in pd.read_csv(data / "titles.csv").groupby("film"):
        film = films[str(name)]
        times = frame_times(film.path)
        ranges = np.abs(times - titles[["start", "end"]].to_numpy()[..., None]).argmin(axis=-1)
        table = make_table(film, probe(film.path), times, ranges.tolist())
        records = extract(film.path, table, FramesParams())
        shots += [(film.name, s, "titles", r) for s, r in zip(table.start_s, records, strict=True)]

    encoder, detector = FeatureEncoder(FeaturesParams()), TitlesDetector()
    found = pd.DataFrame([shot[:3] for shot in shots], columns=["film", "start_s", "kind"])
    found["chance"] = [detector(encoder.of_shot(record)) for *_, record in shots]
    found["taken_for_titles"] = found.chance >= 0.5
    print(found.groupby(["kind", "film"]).taken_for_titles.agg(["sum", "size"]))
    print(found[(found.kind == "titles") | (found.chance > 0.25)].round(2).to_string(index=False))


if __name__ == "__main__":
    main()
