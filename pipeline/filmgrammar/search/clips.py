"""Cutting shots out of their films, each as a file of its own."""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import av
import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.wording import Shot, shots_of
from filmgrammar.files import whole_file
from filmgrammar.progress import say, track
from filmgrammar.search.encode import encode_clip
from filmgrammar.search.excerpt import Excerpts, SeekError
from filmgrammar.shots.saved import check_has
from filmgrammar.video.discover import STILL_SUFFIXES
from filmgrammar.video.probe import probe

NAME_BYTES = 200


def clip_paths(table: pd.DataFrame, folder: Path) -> list[Path]:
    """`FILM-SHOT.mp4` for each row, in a name that any system takes. A still keeps its format."""
    check_has(table, "source", "clips")
    paths, uses = [], Counter[str]()
    for film, shot, source in table[["film", "shot", "source"]].itertuples(index=False):
        safe = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[.\- ]', "_", film)
        stem = f"{safe.encode()[-NAME_BYTES:].decode(errors='ignore')}-{shot:04}"
        uses[stem.casefold()] += 1
        again = f" ({uses[stem.casefold()]})" if uses[stem.casefold()] > 1 else ""
        suffix = Path(source).suffix.lower()
        paths.append(folder / f"{stem}{again}{suffix if suffix in STILL_SUFFIXES else '.mp4'}")
    return paths


def write_clips(table: pd.DataFrame, paths: Sequence[Path], folder: Path) -> None:
    """A film that is missing or has changed never costs the others. InputError then names it."""
    films = defaultdict(list)
    for shot, path in zip(shots_of(table), paths, strict=True):
        films[Path(shot.source)].append((shot, path))
    faults, written = [], list[Path]()
    for film, cuts in track(films.items(), "films", len(films)):
        try:
            _cut_film(film, cuts, written)
        except InputError as error:
            faults.append(str(error))
        except av.FFmpegError as error:
            faults.append(f"{film}: can't be cut into {folder} ({error.strerror}).")
    say(f"{folder}: {len(written)} clip(s)")
    if faults:
        raise InputError("\n".join(faults))


def _cut_film(film: Path, cuts: list[tuple[Shot, Path]], written: list[Path]) -> None:
    if not film.exists():
        raise InputError(f"{film}: no such film. If it has moved, mend the table's source column.")
    if any(shot.source_bytes not in (None, film.stat().st_size) for shot, _ in cuts):
        raise InputError(f"{film}: has changed since it was analysed. Analyse it again.")
    info = probe(film)
    if info.is_still:
        for _, path in cuts:
            with whole_file(path) as draft:
                shutil.copyfile(film, draft)
            written.append(path)
        return
    with closing(Excerpts(info)) as excerpts:
        for shot, path in track(cuts, film.name, len(cuts)):
            with whole_file(path) as draft:
                try:
                    encode_clip(draft, excerpts, shot, excerpts.sought(shot))
                except SeekError:
                    encode_clip(draft, excerpts, shot, excerpts.counted(shot))
            written.append(path)
