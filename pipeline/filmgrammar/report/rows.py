"""A shot table as plain rows, film by film and in the order of showing."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from filmgrammar.classes import TASKS, Task
from filmgrammar.shots.table import by_a_person
from filmgrammar.video.discover import STILL_SUFFIXES

PICTURE = "picture"


@dataclass(frozen=True, slots=True)
class Label:
    name: str | None
    confidence: float | None  # of a guess; a person's label has none
    by_person: bool


@dataclass(frozen=True, slots=True)
class Shot:
    row: int  # its place in the table
    number: int
    start_frame: int
    end_frame: int
    start_s: float
    end_s: float
    transition: str | None
    kind: str  # a shot that nobody has looked at counts as a picture
    labels: dict[Task, Label]
    direction: str | None
    model: str | None
    is_still: bool

    @property
    def length_s(self) -> float:
        return round(self.end_s - self.start_s, 6)


@dataclass(frozen=True)
class FilmShots:
    name: str
    source: str
    warning: str | None
    shots: list[Shot]

    def with_previous(self) -> list[tuple[Shot | None, Shot]]:
        """Each shot with the one just before it in the film, where the table holds that one."""
        ending_at = {shot.end_frame: shot for shot in self.shots}
        return [(ending_at.get(shot.start_frame), shot) for shot in self.shots]

    @property
    def has_gaps(self) -> bool:
        return any(before is None and shot.start_frame for before, shot in self.with_previous())


def films_of(table: pd.DataFrame) -> list[FilmShots]:
    """Two files of one name, from tables that were joined, stay two films."""
    table = table.reset_index(drop=True)
    table = table.assign(**{f"{task}_by_person": by_a_person(table, task) for task in TASKS})
    films: dict[tuple[str, str], FilmShots] = {}
    uses: Counter[str] = Counter()
    for row in table.astype(object).where(table.notna(), None).itertuples():
        source, kind = row.source or "", row.kind or PICTURE
        if (row.film, source) not in films:
            uses[row.film] += 1
            name = row.film if uses[row.film] == 1 else f"{row.film} ({uses[row.film]})"
            films[row.film, source] = FilmShots(name, source, row.warning, [])
        labels = {}
        for task in TASKS:
            name = getattr(row, task) if kind == PICTURE else None
            by_person = bool(name and getattr(row, f"{task}_by_person"))
            confidence = getattr(row, f"{task}_confidence") if name and not by_person else None
            labels[task] = Label(name or None, confidence, by_person)
        is_guess = labels["movement"].name and not labels["movement"].by_person
        shot = Shot(
            *(row.Index, row.shot, row.start_frame, row.end_frame, row.start_s, row.end_s),
            *(row.transition, kind, labels, row.direction if is_guess else None, row.model),
            is_still=PurePath(source).suffix.lower() in STILL_SUFFIXES,
        )
        films[row.film, source].shots.append(shot)
    for film in films.values():
        film.shots.sort(key=lambda shot: shot.start_frame)
    return list(films.values())
