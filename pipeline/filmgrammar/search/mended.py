"""Noticing a table that is older than the boundaries that someone mended in `review`."""

from pathlib import Path

import pandas as pd

from filmgrammar.exports.source import source_path
from filmgrammar.progress import say
from filmgrammar.video.discover import longer_name


def warn_if_mended(table: pd.DataFrame, folder: Path) -> None:
    edited = {p.relative_to(folder).with_suffix("").as_posix() for p in folder.rglob("*.csv")}
    if not edited:
        return
    films = table[["film", "source"]].dropna().drop_duplicates("film")
    names, others = {name: name for name in edited}, edited - set(table["film"].unique())
    for film, source in films.itertuples(index=False):
        if (name := longer_name(film, source_path(source), others.__contains__)) != film:
            names[film] = name
    mended = table[table["film"].isin(names)].groupby("film")
    if stale := [film for film, shots in mended if _lacks_edits(shots, folder, names[film])]:
        more = f" and {len(stale) - 1} more" if len(stale) > 1 else ""
        say(
            f"warning: {folder} has mended boundaries of {stale[0]}{more} that the table lacks. "
            "Run `analyze` again, which follows them."
        )


def _lacks_edits(shots: pd.DataFrame, folder: Path, film: str) -> bool:
    """The table may hold only some of the film's shots."""
    from filmgrammar.shots.edits import own_edits_file, read_edits  # slow to import

    edits = read_edits(own_edits_file(folder, film))
    starts, ends = shots["start_frame"], shots["end_frame"]
    undivided = any(((starts < frame) & (frame < ends)).any() for frame in edits.added)
    return undivided or bool(starts.isin(edits.removed - {0, *edits.added}).any())
