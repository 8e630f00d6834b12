"""What is done to each film, and doing it once: here, in a worker or on a cluster's node."""

import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filmgrammar.cores import gpu_in_sight
from filmgrammar.errors import NO_ROOM, InputError
from filmgrammar.work.memo import Version, read_digest

KEPT_LOADED = 8


class Step(ABC):
    """One kind of per-film work. It is pickled for the workers, so it holds only settings."""

    @property
    def uses_gpu(self) -> bool:
        """Where there is one."""
        return False

    @abstractmethod
    def recipe(self) -> str:
        """A digest of the code, settings and weights that decide the results. Loads nothing."""

    @abstractmethod
    def load(self) -> Callable[..., None]:
        """A function that writes a job's result to a path, given that and the job's arguments."""


@dataclass(frozen=True)
class Job:
    name: str
    files: tuple[Path, ...]  # all that it reads or looks for; the first is the film or its records
    arguments: tuple[Any, ...]
    key: object = None  # what else its result depends on


@dataclass(frozen=True)
class Order:
    """A job as it is handed out, with the state that its files were in."""

    step: Step
    recipe: str
    job: Job
    versions: tuple[Version | None, ...]  # None: there is no such file
    digests: tuple[str | None, ...]  # None: not read yet, or no such file
    draft: Path
    folder: Path  # that relative paths start from


@dataclass(frozen=True)
class Report:
    """How an order went. It is small, so that it crosses a pipe whole or not at all."""

    digests: tuple[str | None, ...] = ()
    on_gpu: bool = False
    fault: str | None = None
    again: bool = False  # the fault may not be the film's
    bug: Exception | None = field(default=None, compare=False)


_loaded: dict[str, Callable[..., None]] = {}


def perform(order: Order) -> Report:
    """Write the order's draft. Raises only what would stop every other film too."""
    make, first = _function(order), order.job.files[0]
    try:
        with threads_held():
            make(order.draft, *order.job.arguments)
        files = zip(order.job.files, order.versions, order.digests, strict=True)
        digests = tuple(known or (read_digest(f) if there else None) for f, there, known in files)
        return Report(digests, order.step.uses_gpu and gpu_in_sight())
    except InputError as error:
        return Report(fault=str(error))
    except OSError as error:
        if error.errno in NO_ROOM:
            raise
        return Report(fault=f"{error.filename or first}: {error.strerror or error}.")
    except Exception as error:
        if isinstance(error, MemoryError) or any(words in str(error) for words in _NO_MEMORY):
            return lost(order, "there was not enough memory for it")
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{error!r:.300} in {Path(place.filename).name}, line {place.lineno}"
        fault = f"{first}: failed unexpectedly ({cause}). Please report it."
        return Report(fault=fault, again=True, bug=error)


@contextmanager
def threads_held() -> Iterator[None]:
    """A library's sums depend on how many threads share them, so each call gets one.

    Shots and films are worked on side by side instead, which changes no result.
    """
    from filmgrammar.threads import one_thread_each

    with one_thread_each(), ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        yield


# How torch, ONNX Runtime and OpenCV put it
_NO_MEMORY = ("out of memory", "allocate memory", "bad_alloc", "Insufficient memory")


def lost(order: Order, cause: str) -> Report:
    advice = "Free some memory, or convert the film to H.264, and run again."
    return Report(fault=f"{order.job.files[0]}: {cause}. {advice}", again=True)


def _function(order: Order) -> Callable[..., None]:
    if order.recipe not in _loaded:
        function = order.step.load()
        if order.step.recipe() != order.recipe:
            raise InputError(
                "The code, libraries or weights are not those that this run began with. Start it "
                "again. On a cluster, every node needs the same filmgrammar, libraries and models."
            )
        if len(_loaded) >= KEPT_LOADED:
            del _loaded[next(iter(_loaded))]
        _loaded[order.recipe] = function
    return _loaded[order.recipe]
