"""The `labels` section: the classes, and a team's own words for them."""

from typing import Self

from pydantic import ConfigDict, Field, model_validator

from filmgrammar.classes import MOVEMENTS, SCALES, TASKS, Task
from filmgrammar.params.section import Section


class LabelsParams(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    scale: tuple[str, ...] = Field(default=SCALES, min_length=2)  # from nearest to farthest
    movement: tuple[str, ...] = Field(default=MOVEMENTS, min_length=2)
    # Word to class, or to null for "not labelled". A task's name holds words for that task alone.
    aliases: dict[str, str | dict[str, str | None] | None] = Field(default_factory=dict)
    # The first picture's timecode in label files, where it is not the film's own.
    first_timecode: str | None = Field(default=None, pattern=r"^\d\d:\d\d:\d\d[:;]\d\d$")

    def classes(self, task: Task) -> tuple[str, ...]:
        return self.scale if task == "scale" else self.movement

    def aliases_of(self, task: Task) -> dict[str, str | None]:
        shared = {
            word: name
            for word, name in self.aliases.items()
            if not isinstance(name, dict) and (not name or name in self.classes(task))
        }
        own = self.aliases.get(task)
        return shared | own if isinstance(own, dict) else shared

    @model_validator(mode="after")
    def _check(self) -> Self:
        for task in TASKS:
            names = [name.strip().casefold() for name in self.classes(task)]
            if not all(names) or len(set(names)) < len(names):
                raise ValueError(f"labels.{task} has an empty or a repeated class")
        for word, target in self.aliases.items():
            if not isinstance(target, dict):
                _check_aliases({word: target}, self.scale + self.movement)
            elif word in TASKS:
                _check_aliases(target, self.classes(word))
            else:
                raise ValueError(f'labels.aliases: "{word}" must map to a class or to null')
        return self


def _check_aliases(aliases: dict[str, str | None], classes: tuple[str, ...]) -> None:
    for word, name in aliases.items():
        if name and name not in classes:
            raise ValueError(
                f'labels.aliases maps "{word}" to "{name}", which is not a class. '
                f"Use one of {', '.join(classes)}"
            )
