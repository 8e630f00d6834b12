"""The study's shot table: each film's boundaries, through the memo, with the user's edits."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.params.shots import ShotsParams
from filmgrammar.progress import say, track
from filmgrammar.shots.edits import edited_shots, edits_file
from filmgrammar.shots.table import warnings_of
from filmgrammar.video.discover import Film
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of, remembered, weights_digest


def shot_tables(films: Sequence[Film], params: ShotsParams, edits: Path) -> pd.DataFrame:
    """With a `digest` of each film's bytes, by which the later stages know it."""
    recipe = key_of(code_digest(edited_shots.__module__), params, weights_digest("cuts"))
    tables, faults, fresh = [], [], 0
    for film in track(films, "shots", len(films)):

        def make(path: Path, film: Film = film) -> None:
            edited_shots(film, params, edits).to_parquet(path)

        digest, edited = content_digest(film.path), edits_file(edits, film.name)
        key = key_of("shots", recipe, digest, edited.is_file() and content_digest(edited))
        try:
            entry, made = remembered(key, make)
        except InputError as error:
            faults.append(str(error))
            continue
        fresh += made
        named = {"film": film.name, "source": film.path.as_posix(), "digest": digest}
        tables.append(pd.read_parquet(entry).assign(**named))
    if faults:
        raise InputError("\n".join(faults))
    table = pd.concat(tables, ignore_index=True)
    for warning in warnings_of(table):
        say(warning)
    say(f"shots: worked on {fresh} of {len(films)} films; the others were remembered")
    return table
