"""Worker processes on this machine, which share its cores, memory and GPUs.

Each has an executor of its own, so that one's death costs only the film that it was working on.
"""

import os
import signal
import subprocess
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from pathlib import Path

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from filmgrammar.cores import allowed_cores, gpu_in_sight, share_of
from filmgrammar.work.step import Order, Report, lost, perform
from filmgrammar.work.watch import STALL_S, at_work, become_worker

WORKER_BYTES = 1 << 30
WORKER_GPU_MIB = 2048
IDLE_S = 300  # for which a worker keeps its models loaded for another call


class Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self._executor: ProcessPoolExecutor | None = None

    def submit(self, order: Order) -> Future[Report]:
        if self._executor:
            with suppress(BrokenProcessPool):  # it died while it was idle
                return self._executor.submit(_perform, order)
        # Loky would take the loading of a model for a leak, and replace the worker.
        environment = self.environment | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
        self._executor = ProcessPoolExecutor(
            1, timeout=IDLE_S, initializer=_begin, initargs=(os.getpid(), STALL_S), env=environment
        )
        with _interrupts_ignored():  # which the new process inherits, for while it starts
            return self._executor.submit(_perform, order)

    def dismiss(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


_idle: list[Worker] = []
_hiring = threading.Lock()


def in_workers(
    orders: Iterable[Order], wanted: int, *, gpu: bool
) -> Iterator[tuple[Order, Report]]:
    """Each order with its report, as they finish. At most `wanted` are worked on at a time."""
    workers = _hire(environments(wanted, gpu=gpu))
    free, waiting = list(workers), iter(orders)
    busy: dict[Future[Report], tuple[Worker, Order]] = {}
    try:
        while True:
            while free and (order := next(waiting, None)):
                worker = free.pop()
                busy[worker.submit(order)] = worker, order
            if not busy:
                break
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                worker, order = busy.pop(future)
                try:
                    report = future.result()
                except BrokenProcessPool:
                    report = lost(order, "the process that worked on it died or stalled")
                if report.again:
                    worker.dismiss()
                free.append(worker)
                yield order, report
    except BaseException:
        for worker in workers:
            worker.dismiss()
        raise
    _idle.extend(workers)


def environments(wanted: int, *, gpu: bool) -> list[dict[str, str]]:
    """One for each worker that there is room for. Together they have the allowed cores."""
    cores, seats = allowed_cores(), _gpu_seats() if gpu else []
    count = max(1, min(wanted, cores, _free_memory() // WORKER_BYTES, len(seats) or wanted))
    shares = [share_of(len(range(number, cores, count))) for number in range(count)]
    for share, seat in zip(shares, seats, strict=False):
        share["CUDA_VISIBLE_DEVICES"] = seat
    return shares


def _hire(wanted: list[dict[str, str]]) -> list[Worker]:
    """Those of the last call where they fit, since they have their models loaded."""
    with _hiring:
        had = [_idle.pop() for _ in range(len(_idle))]
    workers = []
    for environment in wanted:
        fits = next((worker for worker in had if worker.environment == environment), None)
        workers.append(had.pop(had.index(fits)) if fits else Worker(environment))
    for worker in had:
        worker.dismiss()
    return workers


@cache  # our own workers take from it later
def _free_memory() -> int:
    free = [psutil.virtual_memory().available]
    for limit in ("memory.max", "memory/memory.limit_in_bytes"):  # a container's
        with suppress(OSError, ValueError):
            free.append(int(Path("/sys/fs/cgroup", limit).read_text()))
    return min(free)


@cache
def _gpu_seats() -> list[str]:
    """A GPU's name for each worker that its free memory has room for, the GPUs in turn."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if not gpu_in_sight():
        return []
    query = ["nvidia-smi", "--query-gpu=uuid,memory.free", "--format=csv,noheader,nounits"]
    answer = subprocess.run(
        [*query, f"--id={visible}"] if visible else query, capture_output=True, text=True
    )
    gpus = [line.split(", ") for line in answer.stdout.splitlines()]
    if answer.returncode or not all(gpu[-1].isdecimal() for gpu in gpus):
        return visible.split(",") if visible else []  # slices of a GPU, or no driver
    seats = [[name] * max(1, int(free) // WORKER_GPU_MIB) for name, free in gpus]
    return [name for turn in zip_longest(*seats) for name in turn if name]


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(ValueError):  # only the main thread may
            stack.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
            )
        yield


def _begin(parent: int, stall_s: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    become_worker(parent, stall_s)


def _perform(order: Order) -> Report:
    os.chdir(order.folder)
    with at_work():
        return replace(perform(order), bug=None)
