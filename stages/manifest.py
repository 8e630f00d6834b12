"""Hang the labels on the shots, and split the films."""

from itertools import product

import pandas as pd

from filmgrammar.dataset.folds import tested_rounds
from filmgrammar.dataset.manifest import build_manifest, class_counts
from filmgrammar.dataset.plots import write_dataset_plots
from filmgrammar.dataset.selection import labelled_shots
from filmgrammar.dataset.splits import SPLITS
from filmgrammar.errors import reported
from filmgrammar.files import whole_file
from filmgrammar.frames.store import StoredFilm
from filmgrammar.labels.clock import clocks_of
from filmgrammar.labels.films import read_film_list
from filmgrammar.labels.reader import read_labels
from filmgrammar.study.layout import MANIFEST, REPORTS, SHOTS, records_file
from filmgrammar.study.material import material
from filmgrammar.study.params import Params


def main() -> None:
    params = Params.load()
    data = material(params.data)
    shots = pd.read_parquet(SHOTS)
    manifest = build_manifest(
        shots,
        read_labels(data.labels, params.labels, clocks_of(shots)),
        read_film_list(data.splits, list(shots.film.unique())),
        lambda film: StoredFilm([records_file("frames", film)]),
        params.manifest,
    )
    for task in params.train.tasks:
        print(class_counts(manifest, task, params.labels.classes(task)).to_string(), end="\n\n")
        for planned, split in product(
            tested_rounds(manifest, task, params.manifest).values(), SPLITS
        ):
            labelled_shots(planned, task, split)
    for reason, count in manifest.reason.value_counts().items():
        print(f"left out, {reason}: {count}")
    write_dataset_plots(manifest, REPORTS / "dataset")
    with whole_file(MANIFEST) as draft:
        manifest.to_parquet(draft)


if __name__ == "__main__":
    with reported():
        main()
