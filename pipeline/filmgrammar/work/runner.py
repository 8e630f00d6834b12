"""Running a step over many films: only on those not remembered, and only as wide as pays.

The caller's process alone reads and writes the memo. Whoever does the work writes just a draft.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from filmgrammar.cores import allowed_cores, gpu_in_sight
from filmgrammar.errors import NO_ROOM, InputError
from filmgrammar.progress import say, track
from filmgrammar.work.memo import CACHE, OpenMemo, Version, key_of, open_memo
from filmgrammar.work.step import Job, Order, Report, Step, perform

T = TypeVar("T")
Reports = Iterator[tuple[Order, Report]]

RAY = "FILMGRAMMAR_RAY"
# Starting workers pays when this much lies beside the largest film, or so much time lies ahead.
WORTH_BYTES = 64 << 20
WORTH_S = 5.0


@dataclass
class Outcome(Generic[T]):
    """By the jobs' names, in their order."""

    results: dict[str, T] = field(default_factory=dict)
    digests: dict[str, str | None] = field(default_factory=dict)  # of each one's first file
    faults: dict[str, str] = field(default_factory=dict)
    worked_on: set[str] = field(default_factory=set)

    def expect(self, digests: Mapping[str, str | None], fault: str) -> None:
        """Make a fault of each result whose film is no longer the one that earlier work read."""
        for name in [name for name in self.results if self.digests[name] != digests[name]]:
            del self.results[name]
            self.faults[name] = f"{name}: {fault}"

    def check(self) -> None:
        if self.faults:
            raise InputError("\n".join(self.faults.values()))

    def say_work(self, title: str) -> None:
        fresh, films = len(self.worked_on & self.results.keys()), len(self.results)
        rest = "; the others were remembered" if fresh < films else ""
        say(f"{title}: worked on {fresh} of {films} films{rest}")


def run(
    step: Step,
    jobs: Sequence[Job],
    take: Callable[[Job, Path], T],
    *,
    title: str,
    ray: str | None = None,
) -> Outcome[T]:
    """Have `take` read each job's result. A film that fails costs none of the others.

    `ray`, or else the environment, may give the address of a cluster to do the work.
    """
    with open_memo() as memo:
        state = _Run(step, take, memo, ray or os.environ.get(RAY))
        with closing(state.settle(jobs)) as settled:  # type: ignore[type-var]
            deque(track(settled, title, len(jobs)), 0)
    found = state.outcome

    def in_order(by_name: dict[str, Any]) -> dict[str, Any]:
        return {job.name: by_name[job.name] for job in jobs if job.name in by_name}

    return Outcome(in_order(found.results), found.digests, in_order(found.faults), found.worked_on)


class _Run(Generic[T]):
    def __init__(
        self, step: Step, take: Callable[[Job, Path], T], memo: OpenMemo, ray: str | None
    ) -> None:
        self.step, self.take, self.memo, self.ray = step, take, memo, ray
        self.recipe, self.cores, self.folder = step.recipe(), allowed_cores(), Path.cwd()
        self.outcome: Outcome[T] = Outcome()
        self.wide = False
        # A GPU's results differ a little, so they are kept apart. A cluster may have either.
        self.on_gpu = [False, True] if ray else [step.uses_gpu and gpu_in_sight()]

    def settle(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Yields once for each job that is done with."""
        todo, again = [], []
        for job in jobs:
            if order := self._order(job):
                todo.append(order)
            else:
                yield
        try:
            for order, report in self._first_try(deque(todo)):
                if self._received(order, report, last=False, only=len(jobs) == 1):
                    yield
                else:
                    again.append(order)
            for order, report in self._alone(again):
                self._received(order, report, last=True, only=len(jobs) == 1)
                yield
        except OSError as error:
            if error.errno not in NO_ROOM or not self._is_the_memos(error):
                raise
            raise InputError(
                f"{self.memo.folder}: no room to remember a film's result ({error.strerror}). "
                f"Free some, run `filmgrammar memo --clear`, or set {CACHE} to another disk."
            ) from error

    def _is_the_memos(self, error: OSError) -> bool:
        return not error.filename or Path(error.filename).is_relative_to(self.memo.folder)

    def _first_try(self, todo: deque[Order]) -> Reports:
        sizes = [_size(order) for order in todo]
        worth = sum(sizes) - max(sizes, default=0) >= WORTH_BYTES
        done, first_s, began_s = 0, 0.0, time.monotonic()
        while todo and not self.ray and not (worth and self.cores > 1 and len(todo) > 1):
            for order in self._afresh([todo.popleft()]):
                yield order, perform(order)
                done, spent_s = done + 1, time.monotonic() - began_s
                first_s = first_s or spent_s  # with loading models, which each worker repeats
                ahead_s = (spent_s - first_s) / max(1, done - 1) * len(todo)
                worth = ahead_s >= WORTH_S + 2 * first_s
        self.wide = bool(todo)
        yield from self._elsewhere(sorted(todo, key=_size, reverse=True), len(todo))

    def _alone(self, orders: list[Order]) -> Reports:
        """With all the memory, which is what a dead worker most likely lacked."""
        if self.wide:
            return self._elsewhere(orders, 1)
        return ((order, perform(order)) for order in self._afresh(orders))

    def _elsewhere(self, orders: list[Order], width: int) -> Reports:
        if orders and self.ray:
            from filmgrammar.work.cluster import on_cluster

            yield from on_cluster(self._afresh(orders), self.ray, gpu=self.step.uses_gpu)
        elif orders:
            from filmgrammar.work.workers import in_workers

            yield from in_workers(self._afresh(orders), width, gpu=self.step.uses_gpu)

    def _afresh(self, orders: Iterable[Order]) -> Iterator[Order]:
        """When a job's turn comes, its film may have changed, or a copy of it may be done."""
        return filter(None, (self._order(order.job) for order in orders))

    def _order(self, job: Job) -> Order | None:
        """None if that settled the job: its result was remembered, or it can't be read."""
        versions = tuple(map(Version.of, job.files))
        files = list(zip(job.files, versions, strict=True))
        try:
            digests = tuple(self.memo.known_digest(file, v) if v else None for file, v in files)
        except OSError as error:
            cause = f"cannot be read ({error.strerror}). Check the file and its permissions."
            self.outcome.faults[job.name] = f"{error.filename or job.files[0]}: {cause}"
            return None
        order = Order(
            self.step, self.recipe, job, versions, digests, self.memo.draft(), self.folder
        )
        if digests.count(None) == versions.count(None) and digests[0]:
            entries = (self.memo.find(self._key(job, digests, gpu)) for gpu in self.on_gpu)
            entry = next(filter(None, entries), None)
            if entry and not _changed(order):
                self._deliver(job, entry, digests)
                return None
        return order

    def _received(self, order: Order, report: Report, *, last: bool, only: bool) -> bool:
        """False if the job is to be tried once more."""
        job = order.job
        if changed := _changed(order):
            fault = f"{changed}: changed while it was read. Run again once it is written."
            report = Report(fault=fault, again=True)
        if report.bug and only:
            raise report.bug
        if report.fault:
            order.draft.unlink(missing_ok=True)
            if report.again and not last:
                say(f"{job.name}: its work was cut short, and will be tried once more.")
                return False
            self.outcome.faults[job.name] = report.fault
            return True
        for file, version, had, digest in zip(
            job.files, order.versions, order.digests, report.digests, strict=True
        ):
            if version and digest and not had:
                self.memo.note_digest(file, version, digest)
        entry = self.memo.keep(self._key(job, report.digests, report.on_gpu), order.draft)
        self._deliver(job, entry, report.digests)
        self.outcome.worked_on.add(job.name)
        return True

    def _key(self, job: Job, digests: Sequence[str | None], on_gpu: bool) -> str:
        """A file's extension helps to decide how it is read."""
        suffix = job.files[0].suffix.lower()
        return key_of(self.recipe, job.key, on_gpu, suffix, [*filter(None, digests)])

    def _deliver(self, job: Job, entry: Path, digests: Sequence[str | None]) -> None:
        self.outcome.results[job.name] = self.take(job, entry)
        self.outcome.digests[job.name] = digests[0]


def _size(order: Order) -> int:
    return order.versions[0].size if order.versions[0] else 0


def _changed(order: Order) -> Path | None:
    files = zip(order.job.files, order.versions, strict=True)
    return next((file for file, version in files if Version.of(file) != version), None)
