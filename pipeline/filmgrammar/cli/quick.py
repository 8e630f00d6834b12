"""Starting and ending quickly, for the commands that answer within a second."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected(*, unless: bool = False) -> Iterator[None]:
    """Spare short work Python's search for cycles, which is a third of the time to import pandas.

    Work that decodes films needs it, and says so with `unless`.
    """
    atexit.register(gc.freeze)
    if not unless:
        gc.disable()
    try:
        yield
    finally:
        gc.enable()
