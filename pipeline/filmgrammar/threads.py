"""Working on several shots at once. The decoder, OpenCV and the networks all release the GIL."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from threading import Lock
from typing import TypeVar

import cv2
from threadpoolctl import ThreadpoolController

from filmgrammar.cores import allowed_cores

T = TypeVar("T")
R = TypeVar("R")


@contextmanager
def one_thread_each() -> Iterator[None]:
    """OpenCV's and BLAS's own threads gain nothing on small pictures, and spin on busy cores."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        cv2.setNumThreads(before)


@contextmanager
def shot_threads(*, behind: bool = False) -> Iterator[ThreadPoolExecutor]:
    """Threads that work `behind` the decoder give way to it, and fill the gaps that it leaves."""
    give_way = behind and sys.platform == "linux"  # elsewhere, `nice` slows the whole process
    with one_thread_each():
        pool = ThreadPoolExecutor(
            allowed_cores(), initializer=partial(os.nice, 10) if give_way else None
        )
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, but a few items ahead."""
    with shot_threads() as pool:
        ahead: deque[Future[R]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > allowed_cores():
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def one_at_a_time(work: Callable[[T], R]) -> Callable[[T], R]:
    """For work that is not known to be safe in threads."""
    turn = Lock()

    def in_turn(item: T) -> R:
        with turn:
            return work(item)

    return in_turn


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
