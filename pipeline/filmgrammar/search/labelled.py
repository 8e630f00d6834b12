"""The labels of a table's films, of which the table may hold only some shots."""

from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.source import source_path
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import label_files, round_folders
from filmgrammar.labels.reader import read_labels
from filmgrammar.progress import say
from filmgrammar.search.words import labels_params
from filmgrammar.shots.saved import check_has
from filmgrammar.video.discover import longer_name
from filmgrammar.video.limits import MAX_DURATION_S


def labels_for(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    check_has(table, "rate", "labels")
    rows, params = table.groupby("film", sort=False), labels_params()
    films = rows.agg({"rate": "first", "start_timecode": "first", "end_s": "max"}).astype(object)
    longer = _longer_names(rows["source"].first().dropna(), path)

    def measure(film: str) -> tuple[np.ndarray, np.ndarray]:
        return Clock.of_shots(rows.get_group(film)).measure()

    def read(least_s: float) -> pd.DataFrame:
        clocks = {
            longer.get(film, film): Clock(
                Fraction(rate), start, max(end_s, least_s), partial(measure, film)
            )
            for film, rate, start, end_s in films.where(films.notna(), None).itertuples()
        }
        return read_labels(path, params, clocks, pass_over_others=True)

    try:
        labels = read(0)
    except InputError:  # the films may go on after the table's last shots
        labels = read(MAX_DURATION_S)
    labels["film"] = labels["film"].replace({name: film for film, name in longer.items()})
    is_shared = labels["film"].map(rows["source"].nunique()) > 1
    for film in labels["film"][is_shared].unique():
        say(f"warning: several films are named {film}, so none takes its labels. Give one table.")
    return labels[~is_shared]


def _longer_names(sources: pd.Series, folder: Path) -> dict[str, str]:
    """Of the films that were analysed alone, and labelled with their folder."""
    folders = [folder, *round_folders(folder).values()] if folder.is_dir() else []
    named = {name for each in folders for name in label_files(each).values() if "/" in name}
    longer: dict[str, str] = {}
    for film, source in sources.items() if named else ():
        if (name := longer_name(film, source_path(source), named.__contains__)) != film:
            named.remove(name)
            longer |= {} if name in sources.index else {film: name}
    return longer
