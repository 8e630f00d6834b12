"""The study's classes and labels, whose params are loaded only if they are needed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from filmgrammar.classes import CLASSES, Task
from filmgrammar.labels.files import label_files, round_folders
from filmgrammar.sheet import plain
from filmgrammar.shots.table import TRANSITIONS

if TYPE_CHECKING:
    from filmgrammar.params.labels import LabelsParams

PARAMS = Path("params.yaml")
CHOICES = {
    "direction": ("left", "right", "up", "down", "in", "out"),
    "kind": ("picture", "black", "titles"),
    "transition": TRANSITIONS,
}


def read_choice(column: str, text: str) -> str:
    if plain(text) not in CHOICES[column]:
        raise ValueError(f'unknown {column} "{text}". Use one of {", ".join(CHOICES[column])}')
    return plain(text)


def labels_params() -> "LabelsParams":
    from filmgrammar.study.params import Params

    return Params.nearby(PARAMS).labels


def data_folder(name: Literal["labels", "edits"]) -> Path:
    if not PARAMS.exists():
        return Path(name)
    from filmgrammar.study.params import Params

    return getattr(Params.nearby(PARAMS).data, name)


def label_folder() -> Path | None:
    """Where `review`, run in the current folder, has saved labels."""
    folder = data_folder("labels")
    return folder if folder.is_dir() and (label_files(folder) or round_folders(folder)) else None


class Classes:
    """Reads a class in any case or by a usual name. `guessed` are those of the table's model."""

    def __init__(self, task: Task, guessed: Iterable[str]) -> None:
        self.task, self._guessed = task, list(guessed)

    def read(self, text: str, *, may_be_none: bool = True) -> str | None:
        """The class, or None for a word that means "not labelled". Raises ValueError."""
        known = [*self._guessed, *(() if PARAMS.exists() else CLASSES[self.task])]
        fits = [name for name in known if name.casefold() == text.strip().casefold()]
        if fits:
            return text if text in fits else fits[0]
        from filmgrammar.labels.words import Vocabulary

        params = labels_params()
        names = tuple(dict.fromkeys([*params.classes(self.task), *self._guessed]))
        words = Vocabulary(params.model_copy(update={self.task: names}), self.task)
        with suppress(ValueError):
            if (name := words.read(text.strip())) or may_be_none:
                return name
        raise ValueError(f'unknown {self.task} "{text}". Use one of {", ".join(names)}')
