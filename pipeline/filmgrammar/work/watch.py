"""A worker ends itself rather than hang, or outlive the run that it works for."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from filmgrammar import progress

LOOK_S = 0.2
STALL_S = 600.0  # without using the CPU. A library that is refused memory may wait for ever
SIGN_OF_LIFE_S = 0.05  # of CPU time

_at_work = threading.Event()


@cache
def become_worker(parent: int, stall_s: float = STALL_S) -> None:
    progress.hush()
    threading.Thread(target=_watch, args=(parent, stall_s), daemon=True).start()


@contextmanager
def at_work() -> Iterator[None]:
    _at_work.set()
    try:
        yield
    finally:
        _at_work.clear()


def _watch(parent: int, stall_s: float) -> None:
    """It counts its looks and not the clock's time, so a run may be suspended."""
    looks, seen_s = 0, 0.0
    try:
        while os.getppid() == parent and looks * LOOK_S < stall_s:
            time.sleep(LOOK_S)
            used_s = time.process_time() - time.thread_time()
            looks += 1
            if not _at_work.is_set() or used_s - seen_s > SIGN_OF_LIFE_S:
                looks, seen_s = 0, used_s
    finally:
        os._exit(1)
