"""Clips in folders that are named by class: CU/a.mp4, train/pan/b.mp4, CU/pan/vertigo/c.mp4."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.importers.classes import Translator
from filmgrammar.importers.clips import Clip, source_in
from filmgrammar.labels.films import read_split
from filmgrammar.labels.ranges import COLUMNS
from filmgrammar.sheet import plain
from filmgrammar.video.discover import Film
from filmgrammar.work.memo import content_digest

_TASK_FOLDERS = {plain(title) for task in TASKS for title in COLUMNS[task]}


def find_clips(
    root: Path, films: Sequence[Film], translator: Translator, pattern: re.Pattern[str]
) -> list[Clip]:
    """A clip that lies in two class folders, once for each task, is taken once."""
    uses = Counter(film.path.name for film in films)
    folders = {film: PurePosixPath(film.name).parent.parts for film in films}
    shared = set.intersection(*(set(parts) for parts in folders.values()))
    clips: dict[object, Clip] = {}
    classless = set()
    for film in films:
        key = (film.path.name, content_digest(film.path)) if uses[film.path.name] > 1 else film
        clip = clips.setdefault(key, Clip(film))
        others = [part for part in folders[film] if not _learn(clip, film, part, translator)]
        if not any(translator.knows(task, part) for task in TASKS for part in folders[film]):
            classless.add("/".join(folders[film]) or ".")
        named = source_in(film.path.stem, pattern)
        if named and any(translator.knows(task, named) for task in TASKS):
            named = None  # pan_01 is numbered within its class
        clip.source = clip.source or next((p for p in reversed(others) if p not in shared), named)
    if classless:
        raise InputError(
            f"{root}: no class is named by the folders {', '.join(sorted(classless)[:10])}. Name "
            f"them after {', '.join(translator.params.scale + translator.params.movement)}, or map "
            "them with --scale-map or --movement-map NAME=CLASS (NAME= leaves them unlabelled)."
        )
    return list(clips.values())


def _learn(clip: Clip, film: Film, folder: str, translator: Translator) -> bool:
    """Whether the folder's name tells a class, a task or a split, and so no source film."""
    for task in TASKS:
        if translator.knows(task, folder):
            clip.learn(str(film.path), **{str(task): translator.read(task, folder)})
            return True
    with suppress(ValueError):
        clip.learn(str(film.path), split=read_split(folder))
        return True
    return plain(folder) in _TASK_FOLDERS
