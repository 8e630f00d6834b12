"""What people call the classes."""

from filmgrammar.classes import Task
from filmgrammar.params.labels import LabelsParams
from filmgrammar.sheet import is_blank, plain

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
        self._words: dict[str, str | None] = {plain(word): None for word in _NO_CLASS[task]}
        for meanings, words in _USUAL[task].items():
            if name := next((name for name in meanings if name in self.classes), None):
                self._words |= {plain(word): name for word in words.split(",")}
        self._words |= {plain(name): name for name in self.classes}
        aliases = params.aliases_of(task)
        self._words |= {plain(word) or word: name or None for word, name in aliases.items()}

    def read(self, text: str) -> str | None:
        """The class that a cell names, or None if it is not labelled."""
        if text in self.classes and self._words.get(plain(text)) == text:
            return text
        word = plain(text) or text
        for spelling in (word, word.removesuffix("shot")):
            # "CU?" is a doubt, which must not pass for the class.
            if spelling in self._words and (word == text or "?" not in text):
                return self._words[spelling]
        if is_blank(text):
            return None
        raise ValueError(
            f'unknown {self.task} "{text}". Use one of {", ".join(self.classes)}, '
            "or map it in params.yaml under labels.aliases"
        )
