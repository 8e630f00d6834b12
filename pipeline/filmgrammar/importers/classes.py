"""From a data set's words and numbers to the study's classes."""

from collections import Counter
from collections.abc import Mapping

from filmgrammar.classes import TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.labels.words import Vocabulary
from filmgrammar.params.labels import LabelsParams


def parse_map(text: str | None, task: Task) -> dict[str, str]:
    """`0=ECU,1=CU,9=` as a dictionary. An empty class means not labelled."""
    pairs = [part.split("=") for part in (text or "").split(",") if part.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(f'--{task}-map "{text}": write pairs like 0=ECU,1=CU,9=')
    return {word.strip(): name.strip() for word, name in pairs}


class Translator:
    """The command line's map comes first, then labels.aliases, then the usual words."""

    def __init__(self, params: LabelsParams, maps: Mapping[Task, Mapping[str, str]]) -> None:
        self.maps = maps
        self.unknown: dict[Task, Counter[str]] = {task: Counter() for task in TASKS}
        aliases = {}
        for task in TASKS:
            usual = Vocabulary(params, task)
            try:
                mapped = {word: usual.read(name) for word, name in maps.get(task, {}).items()}
            except ValueError as cause:
                raise InputError(f"--{task}-map: {cause}.") from cause
            aliases[task] = params.aliases_of(task) | mapped
        self.params = params.model_copy(update={"aliases": aliases})  # with the maps in them
        self._words = {task: Vocabulary(self.params, task) for task in TASKS}

    def knows(self, task: Task, word: str) -> bool:
        try:
            self._words[task].read(word)
        except ValueError:
            return False
        return True

    def read(self, task: Task, word: str) -> str | None:
        """An unknown word gives None for now. `check` reports them all."""
        if self.knows(task, word):
            return self._words[task].read(word)
        self.unknown[task][word] += 1
        return None

    def check(self, source: object) -> None:
        faults = [
            f"{source}: the {task} classes {', '.join(sorted(words))} need a mapping to "
            f"{', '.join(self.params.classes(task))}. Give --{task}-map "
            f"{','.join(f'{word}=...' for word in sorted(words))} (nothing after = leaves a "
            "class unlabelled), or set labels.aliases in params.yaml."
            for task, words in self.unknown.items()
            if words
        ]
        if faults:
            raise InputError("\n".join(faults))
