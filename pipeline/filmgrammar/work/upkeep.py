"""Keeping the memo within its size, while any number of runs use it.

A run holds a lock, which the system lets go of however the run ends. Whatever was used since the
start of a run that still holds its lock is left alone.
"""

import os
import re
import shutil
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf, nan
from pathlib import Path

from filmgrammar.errors import InputError

LIMIT = "FILMGRAMMAR_MEMO_GB"
USUAL_GB = 20
BLOCK = 4096  # files take whole blocks
TRIM_TO = 0.9  # of the limit, so that the next run need not trim again
CLOCK_SLACK_S = 5  # between a run's clock and that of the memo's file system
_ENTRY = re.compile(r"[0-9a-f]{64}(?=\.|$)")
_LOCK = re.compile(r"(\d+)-[0-9a-f]{32}\.lock")


@dataclass
class Entry:
    files: list[Path] = field(default_factory=list)
    size: int = 0
    used_s: float = 0


def size_limit() -> float:
    """In bytes."""
    text, gigabytes = os.environ.get(LIMIT) or str(USUAL_GB), nan
    with suppress(ValueError):
        gigabytes = float(text)
    if not gigabytes >= 0:
        raise InputError(f'{LIMIT} is "{text}". Give the gigabytes as a number, such as 50.')
    return gigabytes * 1e9


@contextmanager
def lease(folder: Path) -> Iterator[Path]:
    """Yield a folder for a run's drafts. At the end, tidy up after this run and any killed one."""
    from filelock import FileLock

    limit = size_limit()
    drafts = folder / "runs" / f"{int(time.time())}-{uuid.uuid4().hex}"
    lock = FileLock(drafts.with_suffix(".lock"), thread_local=False)
    lock.acquire()
    try:
        _sweep(folder)
        drafts.mkdir()
        yield drafts
    finally:
        lock.release()
        with suppress(OSError):
            _sweep(folder)
            if _tally(folder).stat().st_size * BLOCK > limit:
                trim(folder, limit * TRIM_TO)


def count(folder: Path, size: int) -> None:
    """Add a file of this size to the tally."""
    with _tally(folder).open("ab") as tally:
        tally.write(bytes(_blocks(size)))


def entries(folder: Path) -> list[Entry]:
    """All that is ours in the folder, least recently used first."""
    found: dict[str, Entry] = defaultdict(Entry)
    for file in folder.glob("[0-9a-f][0-9a-f]/*"):
        with suppress(FileNotFoundError):
            if (
                (key := _ENTRY.match(file.name))
                and key[0][:2] == file.parent.name
                and file.is_file()
            ):
                status, entry = file.stat(), found[key[0]]
                entry.files.append(file)
                entry.size += _blocks(status.st_size) * BLOCK
                entry.used_s = max(entry.used_s, status.st_mtime)
    return sorted(found.values(), key=lambda entry: entry.used_s)


def trim(folder: Path, size: float) -> None:
    """Delete the least recently used entries until `size` bytes are left, or only those in use."""
    found = entries(folder)
    spared_from_s = min(_sweep(folder), default=inf) - CLOCK_SLACK_S
    total = sum(entry.size for entry in found)
    for entry in found:
        if total <= size or entry.used_s >= spared_from_s:
            break
        with suppress(FileNotFoundError):
            if any(file.stat().st_mtime > entry.used_s for file in entry.files):
                continue  # used while we were looking
            for file in entry.files:
                file.unlink()
        total -= entry.size
    if found:
        with _tally(folder).open("ab") as tally:
            tally.truncate(total // BLOCK)


def _sweep(folder: Path) -> list[int]:
    """Delete the drafts of runs that are over. Returns when each of the others began."""
    from filelock import FileLock, Timeout

    began = []
    for lock in folder.glob("runs/*.lock"):
        if named := _LOCK.fullmatch(lock.name):
            try:
                with FileLock(lock, blocking=False):
                    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                lock.unlink(missing_ok=True)
            except (Timeout, PermissionError):
                began.append(int(named[1]))
    return began


def _tally(folder: Path) -> Path:
    """As many bytes long as the memo has blocks: any process can add to it without a lock."""
    return folder / "tally"


def _blocks(size: int) -> int:
    return -(-size // BLOCK)
