"""FullShots' label.json, whose classes are numbers that the user must map."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.importers.classes import Translator
from filmgrammar.importers.clips import Clip, source_in
from filmgrammar.labels.films import read_split
from filmgrammar.labels.names import FilmNames
from filmgrammar.video.discover import Film

KEYS: dict[Task, str] = {"scale": "shot scale", "movement": "camera motion"}


def is_fullshots(document: Any) -> bool:
    return isinstance(document, dict) and any(
        isinstance(sample, dict) and sample.keys() & KEYS.values() for sample in document.values()
    )


def find_clips(
    path: Path,
    document: dict[str, Any],
    films: Sequence[Film],
    translator: Translator,
    pattern: re.Pattern[str],
) -> tuple[list[Clip], list[str]]:
    """The samples that lie in `films` under their own names, and the names of the others."""
    by_name = {film.name: film for film in films}
    names, clips, missing = FilmNames(by_name), [], []
    for name, sample in document.items():
        try:
            values = {task: sample[key]["value"] for task, key in KEYS.items() if sample.get(key)}
            classes = {t: translator.read(t, str(v)) for t, v in values.items() if v is not None}
            split = read_split(sample["type"]) if sample.get("type") else None
            if not names.candidates(name):
                missing.append(name)
                continue
            film = by_name[names.resolve(name)]
        except (ValueError, KeyError, TypeError, AttributeError) as cause:
            raise InputError(
                f'{path}, sample "{name}": {cause!r}. A sample has a type, and a "shot scale" and '
                'a "camera motion" with a value each.'
            ) from cause
        source = source_in(film.path.stem, pattern) or Path(name).parent.name or None
        clips.append(Clip(film, classes.get("scale"), classes.get("movement"), source, split))
    return clips, missing
