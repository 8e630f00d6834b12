"""What people call the classes."""

import re
import unicodedata

from filmgrammar.classes import Task
from filmgrammar.params.labels import LabelsParams
from filmgrammar.sheet import is_blank

# Each group of words means the first of its classes that the study has.
_USUAL: dict[Task, dict[tuple[str, ...], str]] = {
    "scale": {
        ("ECU", "ECS"): "extreme close-up, extreme close, XCU",
        ("CU", "CS"): "close-up, close",
        ("MCU",): "medium close-up, medium close, mid close-up",
        ("MS",): "medium, mid",
        ("FS", "LS"): "full",
        ("LS",): "long, wide, WS",
        ("ELS",): "extreme long, extreme wide, XLS, EWS",
    },
    "movement": {
        ("static",): "fixed, still, locked, locked off, stationary, no movement",
        ("push",): "push in, zoom in, dolly in, track in",
        ("pull",): "pull out, pull back, zoom out, dolly out, track out",
        ("shake",): "handheld, shaky, shaking",
        ("pan",): "panning, pan left, pan right, whip pan, truck, truck left, truck right",
        ("tilt",): "tilting, tilt up, tilt down",
        ("follow",): "following",
        ("boom",): "boom up, boom down, crane, crane up, crane down, jib, pedestal",
    },
}
_NO_CLASS: dict[Task, tuple[str, ...]] = {"scale": (), "movement": ("Multi_movement", "mixed")}


class Vocabulary:
    def __init__(self, params: LabelsParams, task: Task) -> None:
        self.task, self.classes = task, params.classes(task)
        self._words: dict[str, str | None] = {_key(word): None for word in _NO_CLASS[task]}
        for meanings, words in _USUAL[task].items():
            if name := next((name for name in meanings if name in self.classes), None):
                self._words |= {_key(word): name for word in words.split(",")}
        self._words |= {_key(name): name for name in self.classes}
        self._words |= {_key(word): name or None for word, name in params.aliases_of(task).items()}

    def read(self, text: str) -> str | None:
        """The class that a cell names, or None if it is not labelled."""
        for word in (_key(text), _key(text).removesuffix("shot")):
            if word in self._words:
                return self._words[word]
        if is_blank(text):
            return None
        raise ValueError(
            f'unknown {self.task} "{text}". Use one of {", ".join(self.classes)}, '
            "or map it in params.yaml under labels.aliases"
        )


def _key(text: str) -> str:
    """Case, spaces and dashes don't count. Other marks do, so that a doubtful `CU?` is no CU."""
    if number := re.fullmatch(r"(-?\d+)([.,]0+)?", text):
        return number[1]
    return re.sub(r"[\s_.\-\u2010-\u2015]", "", unicodedata.normalize("NFKC", text).casefold())
