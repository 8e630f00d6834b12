"""Results remembered by content, params and code.

DVC deletes a stage's outputs before it reruns the stage. The memo is what lets that rerun, or a
second `analyze`, skip the films that did not change. It lies outside the project, so that queued
experiments share it. Deleting it changes no output.
"""

import atexit
import hashlib
import json
import os
import stat
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple, dataclass, field
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from filmgrammar.progress import say
from filmgrammar.work import upkeep

CACHE = "FILMGRAMMAR_CACHE"
TRAININGS = "training"  # what unfinished ones resume from
FROZEN = "frozen"  # the outputs of the baselines' frozen stages
SMALL = 1 << 16  # bytes, under which a file is as quickly read as a note about it
SETTLED_NS = 2_000_000_000  # a file's times may not show a change made sooner after the last one


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE) or user_cache_path("filmgrammar")).expanduser().absolute()


def key_of(*parts: object) -> str:
    """A digest of anything that JSON can hold, or that has a telling `str`."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def read_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Version:
    """What the file system says of a file, and changes when the file does."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int = field(compare=False)  # some network file systems make up a new one at times
    settled: bool = field(compare=False)

    @classmethod
    def of(cls, path: Path) -> "Version | None":
        """None for anything but an ordinary file."""
        try:
            status = path.stat()
        except OSError:
            return None
        times = status.st_mtime_ns, status.st_ctime_ns
        settled = all(abs(time.time_ns() - then) > SETTLED_NS for then in times)
        ordinary = stat.S_ISREG(status.st_mode)
        return cls(status.st_size, *times, status.st_ino, settled) if ordinary else None


class Memo:
    """An entry is a file, and a note of its digest. It counts only while the two agree."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder() / "memo"

    def find(self, key: str, suffix: str = "") -> Path | None:
        entry = self._place(key, suffix)
        with suppress(OSError):
            if (digest := self._noted(key)) and digest == read_digest(entry):
                return entry
        return None

    def keep(self, key: str, draft: Path, suffix: str = "") -> Path:
        entry, digest = self._place(key, suffix), read_digest(draft)
        entry.parent.mkdir(parents=True, exist_ok=True)
        upkeep.count(self.folder, draft.stat().st_size)
        draft.replace(entry)
        self._note(key, digest)
        return entry

    def known_digest(self, path: Path, version: Version) -> str | None:
        """The file's digest, unless it would take reading a large file that is surely new."""
        if version.size < SMALL:
            return read_digest(path)
        size_is_known = self._noted(key_of("size", version.size))
        if digest := self._noted(key_of(path.resolve(), astuple(version))):
            return digest
        if not size_is_known:
            return None
        self.note_digest(path, version, digest := read_digest(path))
        return digest

    def note_digest(self, path: Path, version: Version, digest: str) -> None:
        if version.size < SMALL:
            return
        with suppress(OSError):
            if not self._noted(size := key_of("size", version.size)):
                self._note(size, "seen")
            if version.settled and Version.of(path) == version:
                self._note(key_of(path.resolve(), astuple(version)), digest)

    def _place(self, key: str, suffix: str) -> Path:
        return self.folder / key[:2] / f"{key}{suffix}"

    def _note(self, key: str, word: str) -> None:
        note, text = self._place(key, ".note"), f"{word} {key_of(key, word)}"
        note.parent.mkdir(parents=True, exist_ok=True)
        upkeep.count(self.folder, len(text))
        with os.fdopen(os.open(note, os.O_WRONLY | os.O_CREAT, 0o666), "w") as file:
            file.write(text)  # over the old one, which another run may be reading
            file.truncate()

    def _noted(self, key: str) -> str | None:
        """Reading a note counts as using it."""
        note = self._place(key, ".note")
        try:
            word, check = note.read_bytes().decode().split()
        except (OSError, ValueError):
            return None
        with suppress(OSError):
            os.utime(note)
        return word if check == key_of(key, word) else None


class OpenMemo(Memo):
    """The memo during a run: nothing that the run uses is deleted before it ends."""

    def __init__(self, folder: Path, drafts: Path) -> None:
        super().__init__(folder)
        self._drafts = drafts

    def draft(self, suffix: str = "") -> Path:
        return self._drafts / f"{uuid.uuid4().hex}{suffix}"


@contextmanager
def open_memo() -> Iterator[OpenMemo]:
    with ExitStack() as stack:
        folder = Memo().folder
        try:
            drafts = stack.enter_context(upkeep.lease(folder))
        except OSError as error:
            folder = drafts = _stand_in(folder, error, stack)
        yield OpenMemo(folder, drafts)


def beside_memo(name: str) -> Path:
    """A folder that can be written, for `TRAININGS` or `FROZEN`."""
    return _writable(cache_folder() / name)


@cache
def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return _stand_in(folder, error, _until_exit())
    return folder


def _stand_in(folder: Path, error: OSError, stack: ExitStack) -> Path:
    say(
        f"warning: {folder} can't be written ({error.strerror}), so nothing is "
        f"remembered. Set {CACHE} to a folder that can."
    )
    return Path(stack.enter_context(tempfile.TemporaryDirectory()))


def content_digest(path: Path) -> str:
    """A large file is read once for each of its versions, not once a run."""
    memo, version = Memo(), Version.of(path)
    if version is None:
        return read_digest(path)
    if not (digest := memo.known_digest(path, version)):
        memo.note_digest(path, version, digest := read_digest(path))
    return digest


def weights_digest(name: str, checkpoint: str | None = None) -> list[str]:
    """Of the shipped weights whose names begin with `name`, and of a user's file if it is one."""
    shipped = sorted(Path(__file__).parent.parent.glob(f"weights/{name}*"))
    files = [*shipped, Path(checkpoint or "").expanduser()]
    return [content_digest(file) for file in files if file.is_file()]


def remembered(key: str, make: Callable[[Path], None], *, suffix: str = "") -> tuple[Path, bool]:
    """The file that `make` writes for this key, and whether it had to be made now.

    The file stays for as long as this process does.
    """
    memo = _open_until_exit(cache_folder())
    if entry := memo.find(key, suffix):
        return entry, False
    draft = memo.draft(suffix)
    try:
        make(draft)
        return memo.keep(key, draft, suffix), True
    finally:
        draft.unlink(missing_ok=True)


@cache
def _open_until_exit(_folder: Path) -> OpenMemo:
    return _until_exit().enter_context(open_memo())


def _until_exit() -> ExitStack:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack
