"""All that an import will write, gathered first so that a refusal leaves the study as it was."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ruamel.yaml import YAML

from filmgrammar.errors import InputError
from filmgrammar.files import whole_file
from filmgrammar.importers.listing import csv_text, listing_with
from filmgrammar.labels.files import label_files
from filmgrammar.labels.ranges import HEADER, Films, rows_by_film
from filmgrammar.params.data import DataParams
from filmgrammar.progress import say, track
from filmgrammar.sheet import Problems, read_sheets
from filmgrammar.video.discover import Film, find_films
from filmgrammar.work.memo import content_digest

PARAMS = Path("params.yaml")


@dataclass
class Plan:
    data: DataParams
    links: dict[Path, Path] = field(default_factory=dict)  # a film's new place, and the film
    files: dict[Path, str] = field(default_factory=dict)  # label and edits files
    labelled: set[str] = field(default_factory=set)
    listed: list[dict[str, str]] = field(default_factory=list)  # rows for data.splits
    classes: dict[str, Sequence[str]] = field(default_factory=dict)  # for params.yaml
    notes: list[str] = field(default_factory=list)

    @cached_property
    def present(self) -> dict[Path, str]:
        """The names of the films that the study has already."""
        try:
            return {film.path.resolve(): film.name for film in find_films([self.data.films])}
        except InputError:  # it has none
            return {}

    def place(self, film: Film, folder: str = "") -> str:
        """The film's name in the study, where it is linked into `folder` unless it is there."""
        if name := self.present.get(film.path.resolve()):
            return name
        place = self.data.films / folder / Path(film.name).with_name(film.path.name)
        self.links[place] = film.path
        return f"{folder}/{film.name}" if folder else film.name

    def add_table(self, path: Path, rows: Iterable[Sequence[object]]) -> None:
        if path in self.files:
            raise InputError(f"{path}: two of the given files are about this film. Import one.")
        self.files[path] = csv_text(rows)

    def carry_out(self, *, copy: bool) -> None:
        """The labels are written last, and the same import may be run again to finish it."""
        self._check()
        listing = listing_with(self.data.splits, self.listed) if self.listed else None
        for place, film in track(self.links.items(), "Adding films", len(self.links)):
            if not place.exists():
                _add_film(place, film, copy=copy)
        if self.classes:
            self._set_classes()
        for path, text in {
            **({self.data.splits: listing} if listing else {}),
            **self.files,
        }.items():
            with whole_file(path) as draft:
                draft.write_bytes(text.encode())
        for note in self.notes:
            say(note)

    def _check(self) -> None:
        faults = [
            f"{path}: exists and says something else. An import never overwrites; "
            "move it away, or import under another --name."
            for path, text in self.files.items()
            if path.exists() and path.read_bytes() != text.encode()
        ]
        faults += [
            f"{self.data.films / name}: the study has another film of this name. Rename one."
            for name in self.present.values()
            if self.data.films / name in self._places and not self._is_linked(name)
        ]
        films = Films({}, pass_over_others=True, names=[*self.present.values(), *self.labelled])
        for path, named in label_files(self.data.labels).items() if self.labelled else ():
            for sheet in read_sheets(path, HEADER) if path not in self.files else ():
                if both := self.labelled & rows_by_film(sheet, named, films, Problems()).keys():
                    faults.append(
                        f"{path}: labels {min(both)} already. An import never overwrites labels; "
                        "move that file away first."
                    )
        if faults:
            raise InputError("\n".join(faults[:20]))

    def _is_linked(self, name: str) -> bool:
        """Whether an earlier run of this import put the film there."""
        place = self._places[self.data.films / name]
        film = self.links[place]
        return place.exists() and (
            place.samefile(film) or content_digest(place) == content_digest(film)
        )

    @cached_property
    def _places(self) -> dict[Path, Path]:
        return {place.with_suffix(""): place for place in self.links}

    def _set_classes(self) -> None:
        said = " and ".join(f"labels.{k} to [{', '.join(v)}]" for k, v in self.classes.items())
        if not PARAMS.exists():
            self.notes.append(f"There is no {PARAMS} here. In the study's, set {said}.")
            return
        yaml = YAML()
        yaml.preserve_quotes, yaml.width = True, 4096
        params = yaml.load(PARAMS) or {}
        for task, names in self.classes.items():
            params.setdefault("labels", {})[task] = yaml.load(f"[{', '.join(names)}]")
        with whole_file(PARAMS) as draft:
            yaml.dump(params, draft)
        self.notes.append(f"{PARAMS}: set {said}.")


def _add_film(place: Path, film: Path, *, copy: bool) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    if copy:
        with whole_file(place) as draft:
            shutil.copyfile(film, draft)
        return
    try:
        place.hardlink_to(film.resolve())
    except OSError:  # on another disk, or another user's
        place.symlink_to(film.resolve())
