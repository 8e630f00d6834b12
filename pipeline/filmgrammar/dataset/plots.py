"""The data set at a glance, as small CSV files for `dvc plots`. Only labelled shots count."""

from pathlib import Path

import numpy as np
import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.files import whole_file

DURATION_EDGES_S = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 60)


def write_dataset_plots(manifest: pd.DataFrame, folder: Path) -> None:
    shots = manifest[manifest[list(TASKS)].notna().any(axis=1)]
    tables = {str(task): _shares(shots[task], task) for task in TASKS}
    tables["durations"] = _durations(shots["end_s"] - shots["start_s"])
    tables["films"] = _films(shots)
    tables["splits"] = _shares(shots["split"], "split")
    genres = shots["genre"].fillna("not given").astype("str").str.split(r"\s*[,;|]\s*", regex=True)
    tables["genres"] = _shares(genres.explode(), "genre", len(shots))
    for name, table in tables.items():
        with whole_file(folder / f"{name}.csv") as draft:
            table.to_csv(draft, index=False, lineterminator="\n")


def _shares(values: pd.Series, name: str, total: int | None = None) -> pd.DataFrame:
    counts = values.value_counts().sort_index().rename_axis(name)
    share = (counts / (total or max(counts.sum(), 1))).round(4)
    return pd.DataFrame({"shots": counts, "share": share}).reset_index()


def _durations(seconds: pd.Series) -> pd.DataFrame:
    edges = DURATION_EDGES_S
    counts, _ = np.histogram(seconds.round(3), [*edges, np.inf])
    # Two digits each, so that a plot which sorts its bars by name keeps them in order.
    names = [f"{edges[at]:02} to {edges[at + 1]:02} s" for at in range(len(edges) - 1)]
    return pd.DataFrame({"duration": [*names, f"{edges[-1]} s and more"], "shots": counts})


def _films(shots: pd.DataFrame) -> pd.DataFrame:
    """Ready-cut clips count toward the film that they were cut from."""
    films = shots["film"]
    if "group" in shots:
        of_group = films.groupby(shots["group"])
        clips = of_group.transform("nunique")
        films = shots["group"].where((clips > 1) & (clips == of_group.transform("size")), films)
    counts = shots.groupby([shots["split"], films.rename("film")]).size().rename("shots")
    table = counts.reset_index()
    return table.assign(bar=table["split"] + ": " + table["film"])
