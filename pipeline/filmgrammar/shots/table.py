"""The shot table: one row per shot, the type that everything else reads and writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from filmgrammar.classes import Task

if TYPE_CHECKING:  # commands that only read tables start sooner without the decoders
    from filmgrammar.video.discover import Film
    from filmgrammar.video.probe import VideoInfo

FORMAT_VERSION = 1
DTYPES = {
    "film": "str",
    "shot": "int64",
    "start_frame": "int64",
    "end_frame": "int64",
    "start_s": "float64",
    "end_s": "float64",
    "transition": "str",
    "kind": "str",
    "scale": "str",
    "scale_confidence": "float64",
    "movement": "str",
    "movement_confidence": "float64",
    "direction": "str",
    "speed": "float64",
    "mixed": "boolean",
    "scale_guess": "str",
    "movement_guess": "str",
    "model": "str",
    "source": "str",
    "source_bytes": "Int64",
    "rate": "str",
    "start_timecode": "str",
    "warning": "str",
    "format_version": "int64",
}
COLUMNS = list(DTYPES)
TRANSITIONS = ("cut", "dissolve", "fade")


def make_table(
    film: Film,
    info: VideoInfo,
    times: np.ndarray,
    ranges: Sequence[tuple[int, int]],
    transitions: Sequence[str] | None = None,
    warning: str | None = None,
) -> pd.DataFrame:
    """A row for each range of frames (end exclusive), with kind and labels left empty."""
    starts, ends = np.array(ranges, np.int64).reshape(-1, 2).T
    known = {
        "film": film.name,
        "shot": np.arange(1, len(starts) + 1),
        "start_frame": starts,
        "end_frame": ends,
        "start_s": np.asarray(times)[starts].round(6),
        "end_s": np.asarray(times)[ends].round(6),
        "transition": "cut" if transitions is None else list(transitions),
        "source": str(film.path.absolute()),
        "source_bytes": film.path.stat().st_size if film.path.is_file() else None,
        "rate": f"{info.rate.numerator}/{info.rate.denominator}",
        "start_timecode": info.start_timecode,
        "warning": warning,
        "format_version": FORMAT_VERSION,
    }
    return typed(pd.DataFrame(known))


def whole_table(film: Film) -> pd.DataFrame:
    """The film as a single shot."""
    from filmgrammar.video.decode import read_timeline
    from filmgrammar.video.probe import probe

    info = probe(film.path)
    timeline = read_timeline(info)
    whole = [(0, len(timeline.times) - 1)]
    return make_table(film, info, timeline.times, whole, warning=timeline.warning)


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """The table with every column in its place and of its type. Further columns come last."""
    extra = [column for column in table.columns if column not in DTYPES]
    return table.reindex(columns=[*COLUMNS, *extra]).astype(DTYPES)


def by_a_person(table: pd.DataFrame, task: Task) -> pd.Series:
    """Whether each shot's class, or its lack of one, is other than the model's guess."""
    return table[task].fillna("") != table[f"{task}_guess"].fillna("")


def is_set_aside(table: pd.DataFrame) -> pd.Series:
    """Whether a person made titles or black of each shot that the model took for a picture."""
    was_guessed = table["scale_guess"].notna() | table["movement_guess"].notna()
    return was_guessed & table["kind"].notna() & (table["kind"] != "picture")


def warnings_of(table: pd.DataFrame) -> list[str]:
    """A line for each film in the table that was damaged or could not be read to its end."""
    films = table[["source", "warning"]].dropna().drop_duplicates()
    return [f"warning: {source}: {warning}." for source, warning in films.itertuples(index=False)]
