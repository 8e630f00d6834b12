"""Messages and progress, on standard error so that standard output stays data."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

LOG_EVERY_S = 10

_hushed = False


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def hush() -> None:
    """Show no progress in this process: it is one of several workers that share a terminal."""
    global _hushed
    _hushed = True


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items` under a progress bar, or with a line now and then when writing to a log."""
    if _hushed:
        yield from items
        return
    if sys.stderr.isatty():
        from rich import get_console, reconfigure
        from rich.markup import escape
        from rich.progress import Progress

        if not get_console().stderr:  # bars nest only on one console
            reconfigure(stderr=True)
        with Progress(transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total, description=escape(description))
        return
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last > LOG_EVERY_S:
            last = time.monotonic()
            say(f"{description}: {done}" + (f" of {total}" if total else ""))
