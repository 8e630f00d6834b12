"""Running a stage film by film, through the memo."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from filmgrammar.files import whole_file
from filmgrammar.frames.record import Entries, Record
from filmgrammar.frames.store import StoredFilm, write_records
from filmgrammar.params.section import Section
from filmgrammar.progress import say, track
from filmgrammar.study.layout import SHOTS, records_file
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of, remembered, weights_digest


def write_films(
    stage: str,
    key: Callable[[str, pd.DataFrame], str],
    records: Callable[[str, pd.DataFrame], Iterable[Record]],
) -> None:
    """Write each film's records. Both functions take a film's name and its shots."""
    films = pd.read_parquet(SHOTS).groupby("film")
    fresh = 0
    for film, shots in track(films, stage, len(films)):

        def make(path: Path, film: str = film, shots: pd.DataFrame = shots) -> None:
            write_records(path, track(records(film, shots), f"{stage}, {film}", len(shots)))

        entry, made = remembered(key_of(stage, key(film, shots)), make)
        fresh += made
        with whole_file(records_file(stage, film)) as draft:
            shutil.copyfile(entry, draft)
    say(f"{stage}: worked on {fresh} of {len(films)} films; the others were remembered")


def for_each_shot(
    stage: str,
    build: Callable[..., Callable[[Record], Entries]],
    params: Section | None = None,
    *,
    after: Sequence[str] = ("frames",),
) -> None:
    """Add a modality's entries to the records that the stages in `after` wrote."""
    settings = params.model_dump() if params else {}
    weights = weights_digest(stage, settings.get("checkpoint"))
    recipe = key_of(code_digest(build.__module__), code_digest(__name__), settings, weights)
    entries = cache(lambda: build(params) if params else build())

    def sources(film: str) -> list[Path]:
        return [records_file(earlier, film) for earlier in after]

    write_films(
        stage,
        key=lambda film, _: key_of(recipe, [content_digest(path) for path in sources(film)]),
        records=lambda film, _: map(entries(), StoredFilm(sources(film))),
    )
