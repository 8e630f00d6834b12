"""Completing a shot's record with just the modalities that are asked of it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module

from filmgrammar.frames.record import Entries, Record
from filmgrammar.modalities import entries
from filmgrammar.modalities.reads import IN_THREADS, READS
from filmgrammar.network.blueprint import InputParams
from filmgrammar.params.section import Section
from filmgrammar.threads import one_at_a_time

SPREAD = ("features", "segmentation", "saliency")  # these look at evenly spread pictures only


@lru_cache(maxsize=16)
def modality(name: str, *params: Section) -> Callable[[Record], Entries]:
    """The function that the stage of this name runs, loaded once a process."""
    built = import_module(f"{entries.__name__}.{name}").build(*params)
    return built if name in IN_THREADS else one_at_a_time(built)


class Evidence:
    """One shot. A modality is worked out once, however many models read it."""

    def __init__(self, frames: Record) -> None:
        self._frames = frames
        self._made: dict[tuple[str, tuple[Section, ...]], Entries] = {}

    def record(self, names: Iterable[str], inputs: InputParams) -> Record:
        record = dict(self._frames)
        for name in sorted(set(names) - {"frame"}):
            key = name, _params(_with_sources([name]), inputs)
            if key not in self._made:
                sources = self.record(READS.get(name, ()), inputs)
                self._made[key] = modality(name, *_params([name], inputs))(sources)
            record |= self._made[key]
        return record


def load_modalities(names: Iterable[str], inputs: InputParams) -> None:
    """Load now, so that weights that can't be had stop a run before its first film."""
    for name in _with_sources(set(names) - {"frame"}):
        modality(name, *_params([name], inputs))


def spreads_read(readers: Iterable[tuple[set[str], InputParams]]) -> set[int] | None:
    """How many evenly spread pictures each modality looks at, or None if others are read too."""
    read = [(name, inputs) for names, inputs in readers for name in _with_sources(names)]
    if any(name not in (*SPREAD, "camera") for name, _ in read):
        return None
    return {getattr(inputs, name).frames for name, inputs in read if name in SPREAD}


def _with_sources(names: Iterable[str]) -> list[str]:
    return sorted({each for name in names for each in (name, *READS.get(name, ()))})


def _params(names: Iterable[str], inputs: InputParams) -> tuple[Section, ...]:
    return tuple(getattr(inputs, name) for name in names if name in InputParams.model_fields)
