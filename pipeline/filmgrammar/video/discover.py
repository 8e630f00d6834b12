"""Finding the films among files and folders, and giving each a name of its own."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from filmgrammar.errors import InputError

FILM_SUFFIXES = frozenset(
    ".264 .265 .3g2 .3gp .asf .avi .divx .dv .f4v .flv .gif .h264 .h265 .hevc .ivf .m1v .m2t "  # noqa: SIM905
    ".m2ts .m2v .m4a .m4v .mkv .mov .mp4 .mpe .mpeg .mpg .mts .mxf .nut .ogm .ogv .qt .rm .rmvb "
    ".ts .vob .webm .wmv .wtv .y4m".split()
)
STILL_SUFFIXES = frozenset({".avif", ".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"})
URL = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Film:
    name: str
    path: Path


def find_films(paths: Sequence[Path], *, stills: bool = False) -> list[Film]:
    """The named files, and the films in the named folders and below, sorted by name."""
    suffixes = FILM_SUFFIXES | STILL_SUFFIXES if stills else FILM_SUFFIXES
    depths: dict[Path, int] = {}  # how many of its path's last parts go into a film's name
    for path in map(Path, paths):
        if not path.is_dir():
            check_exists(path)
            depths.setdefault(path, 1)
            continue
        found = [file for file in _walk(path) if file.suffix.lower() in suffixes or file.is_dir()]
        if not found:
            raise InputError(
                f"{path}: no films in this folder. Put video files (.mp4, .mov, .mkv, ...) in it, "
                "or name a file of another kind directly."
            )
        for file in found:
            depths.setdefault(file, len(file.relative_to(path).parts))
    return sorted(_named(depths))


def longer_name(name: str, path: PurePath, is_known: Callable[[str], bool]) -> str:
    """A film that is `a` alone is `day1/a` to a command that was given a folder further up.

    Gives the longest such name that is known, or else `name`.
    """
    parts = path.with_suffix("").parts
    longer = ("/".join(parts[at:]) for at in range(1, len(parts) - name.count("/") - 1))
    return next(filter(is_known, longer), name)


def check_exists(path: Path) -> None:
    if path.exists():
        return
    if URL.match(str(path)) and "/" in str(path):
        raise InputError(f"{path}: URLs are never opened. Download the film and give its path.")
    raise InputError(f"{path}: no such file or folder. Check the path.")


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Files, and folders that can't be searched, so that those are refused by name later."""
    if folder.resolve() in above:  # a link back to a folder that holds it
        return
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith("."):
            continue
        if entry.is_dir() and os.access(entry, os.R_OK | os.X_OK):
            yield from _walk(entry, (*above, folder.resolve()))
        else:
            yield entry


def _named(depths: dict[Path, int]) -> list[Film]:
    """Films that would share a name keep their extension, and then more of their folders."""
    paths = {Path(os.path.abspath(path)): path for path in reversed(depths)}  # noqa: PTH100
    clashes = dict.fromkeys(paths, 0)
    while True:
        names = {full: _name(full, depths[path], clashes[full]) for full, path in paths.items()}
        uses = Counter(names.values())
        shared = [full for full, name in names.items() if uses[name] > 1]
        if not shared:
            return [Film(name, paths[full]) for full, name in names.items()]
        if all(clashes[full] > len(full.parts) for full in shared):
            raise InputError(f"{shared[0]}: another film's name reads the same. Rename one.")
        for full in shared:
            clashes[full] += 1


def _name(path: Path, depth: int, clashes: int) -> str:
    parts = path.parts[1:][-(depth + max(0, clashes - 1)) :]
    name = "/".join([*parts[:-1], path.name if clashes else path.stem])
    return unicodedata.normalize("NFC", name)
