"""The data set at a glance, as small CSV files for `dvc plots`. Only labelled shots count."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from filmgrammar.classes import CLASSES, TASKS
from filmgrammar.dataset.splits import SPLITS
from filmgrammar.files import whole_file

DURATION_EDGES_S = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 60)
# DVC's own bars neither start at zero nor keep the rows' order, so this template lies beside them.
BARS = {
    "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
    "data": {"values": "<DVC_METRIC_DATA>"},
    "title": "<DVC_METRIC_TITLE>",
    "width": 300,
    "mark": {"type": "bar", "tooltip": True},
    "encoding": {
        "x": {"field": "<DVC_METRIC_X>", "type": "quantitative", "title": "<DVC_METRIC_X_LABEL>"},
        "y": {"field": "<DVC_METRIC_Y>", "type": "nominal", "title": None, "sort": None},
        "yOffset": {"field": "rev"},
        "color": {"field": "rev", "type": "nominal"},
    },
}


def write_dataset_plots(manifest: pd.DataFrame, folder: Path) -> None:
    shots = manifest[manifest[list(TASKS)].notna().any(axis=1)]
    tables = {str(task): _shares(shots[task], task, CLASSES[task]) for task in TASKS}
    tables["durations"] = _durations(shots["end_s"] - shots["start_s"])
    tables["films"] = _films(shots)
    tables["splits"] = _shares(shots["split"], "split", SPLITS)
    genres = shots["genre"].fillna("not given").astype("str").str.split(r"\s*[,;|]\s*", regex=True)
    tables["genres"] = _shares(genres.explode(), "genre", total=len(shots))
    for name, table in tables.items():
        with whole_file(folder / f"{name}.csv") as draft:
            table.to_csv(draft, index=False, lineterminator="\n")
    with whole_file(folder / "bars.json") as draft:
        draft.write_text(json.dumps(BARS, indent=1) + "\n")


def _shares(
    values: pd.Series, name: str, order: tuple[str, ...] = (), total: int | None = None
) -> pd.DataFrame:
    """In the given order if it covers the values, else the commonest first."""
    counts = values.value_counts().sort_index().rename_axis(name)
    if set(counts.index) <= set(order):
        counts = counts.reindex(order, fill_value=0)
    else:
        counts = counts.sort_values(ascending=False, kind="stable")
    share = (counts / (total or max(counts.sum(), 1))).round(4)
    return pd.DataFrame({"shots": counts, "share": share}).reset_index()


def _durations(seconds: pd.Series) -> pd.DataFrame:
    edges = DURATION_EDGES_S
    counts, _ = np.histogram(seconds.round(3), [*edges, np.inf])
    names = [f"{edges[at]} to {edges[at + 1]} s" for at in range(len(edges) - 1)]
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
