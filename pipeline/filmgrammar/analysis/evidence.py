"""Completing a shot's record with just the modalities that are asked of it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module

from filmgrammar.frames.record import Entries, Record
from filmgrammar.network.blueprint import InputParams
from filmgrammar.params.section import Section

CAMERA_READS = ("segmentation", "saliency")


@lru_cache(maxsize=16)
def modality(name: str, *params: Section) -> Callable[[Record], Entries]:
    """The function that the stage of this name runs, loaded once a process."""
    return import_module(f"filmgrammar.modalities.entries.{name}").build(*params)


class Evidence:
    """One shot. A modality is worked out once, however many models read it."""

    def __init__(self, frames: Record) -> None:
        self._frames = frames
        self._made: dict[tuple[str, tuple[Section, ...]], Entries] = {}

    def record(self, names: Iterable[str], inputs: InputParams) -> Record:
        record = dict(self._frames)
        for name in sorted(set(names) - {"frame"}):
            key = name, tuple(getattr(inputs, section) for section in _sections(name))
            if key not in self._made and name == "camera":
                self._made[key] = modality(name)(self.record(CAMERA_READS, inputs))
            elif key not in self._made:
                self._made[key] = modality(name, *key[1])(self._frames)
            record |= self._made[key]
        return record


def load_modalities(names: Iterable[str], inputs: InputParams) -> None:
    """Load now, so that weights that can't be had stop a run before its first film."""
    for section in {section for name in set(names) - {"frame"} for section in _sections(name)}:
        modality(section, getattr(inputs, section))


def _sections(name: str) -> tuple[str, ...]:
    return CAMERA_READS if name == "camera" else (name,)
