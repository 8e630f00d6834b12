"""The study's shot table: each film's remembered boundaries, with the user's edits made."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa

from filmgrammar.params.shots import ShotsParams
from filmgrammar.progress import say
from filmgrammar.shots.batch import WHOLE, detected, joined, timed
from filmgrammar.shots.edits import apply_edits, edits_file, read_edits
from filmgrammar.shots.table import warnings_of
from filmgrammar.video.discover import Film


def shot_tables(films: Sequence[Film], params: ShotsParams, folder: Path) -> pd.DataFrame:
    """With a `digest` of each film's bytes, by which the later stages know it."""
    read_once = cache(read_edits)
    edits = {film: read_once(edits_file(folder, film.name)) for film in films}
    found = detected((film, WHOLE if edits[film].only else params) for film in films)
    found.check()

    read = timed([film for film in films if edits[film].added.keys() - {0}])
    read.expect(found.digests, "changed while it was read. Run `dvc repro` again.")
    read.check()
    for film in (film for film in films if edits[film].added or edits[film].removed):
        times = read.results[film.name].times if film.name in read.results else None
        mended = apply_edits(joined([found.results[film.name]]), film, folder, times)
        found.results[film.name] = pa.Table.from_pandas(mended, preserve_index=False)

    table = joined(found.results.values())
    table["source"] = table.film.map({film.name: film.path.as_posix() for film in films})
    table["digest"] = table.film.map(found.digests)
    for warning in warnings_of(table):
        say(warning)
    found.say_work("shots")
    return table
