"""Which film a typed name means."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from filmgrammar.sheet import unguarded
from filmgrammar.video.discover import FILM_SUFFIXES, STILL_SUFFIXES

_EXTENSION = re.compile(f"({'|'.join(map(re.escape, FILM_SUFFIXES | STILL_SUFFIXES))})$")


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").strip("/ ")


class FilmNames:
    """Forgives case, an extension and missing or extra folders, as long as one film fits."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in sorted(self.names):
            for ending in _endings(folded(name)):
                index[ending].append(name)
        return index

    @cached_property
    def _by_whole(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in sorted(self.names):
            index[folded(name)].append(name)
        return index

    def candidates(self, typed: str) -> list[str]:
        for name in (typed, unguarded(typed)):
            if name in self.names:
                return [name]
        whole = folded(unguarded(typed))
        for text in (whole, _EXTENSION.sub("", whole)):
            if fits := self._by_whole.get(text) or self._by_ending.get(text):
                return fits
            # Only a path to the film's file may have more folders than the film's name.
            for ending in _endings(text) if text != whole else ():
                if fits := self._by_whole.get(ending):
                    return fits
        return []

    def resolve(self, typed: str) -> str:
        fits = self.candidates(typed)
        if len(fits) > 1:
            raise ValueError(f'"{typed}" could be {fits[0]} or {fits[1]}. Write the whole name')
        if not fits:
            few = sorted(self.names) if len(self.names) < 200 else []
            near = difflib.get_close_matches(typed, few, n=1)
            raise ValueError(f'no film is named "{typed}"' + (f" ({near[0]} is)" if near else ""))
        return fits[0]


def _endings(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]
