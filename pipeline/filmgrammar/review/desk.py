"""The state behind the page. The files on disk are the truth, and every change goes there first."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from filelock import FileLock

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import round_folders
from filmgrammar.labels.label import Verdict
from filmgrammar.review.document import Stamp, stamp_of
from filmgrammar.review.journal import Journal, Span
from filmgrammar.review.reel import Frames, Reel
from filmgrammar.review.setup import Setup
from filmgrammar.review.store import LabelStore
from filmgrammar.sheet import FORMULA
from filmgrammar.shots.edits import (
    FOR_FOLDER,
    Boundaries,
    edits_file,
    own_edits_file,
    read_edits,
    write_edits,
)
from filmgrammar.work.memo import cache_folder, key_of

LOCK_WAIT_S = 10


class StaleError(InputError):
    """The page showed something that has changed since."""


@dataclass(frozen=True)
class Change:
    film: str
    shot: Frames
    before: Verdict  # as the page last saw it
    after: Verdict


class Desk:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.reels: dict[str, Reel] = {}
        self.by_pictures: dict[str, Reel] = {}  # by the key in their pictures' addresses
        self.status = {film.name: "waiting" for film in setup.films}
        self.notes: dict[str, str] = {}  # why a film has no reel, or no guesses
        self.version = 1
        self.versions = dict.fromkeys(self.status, 1)  # when each film last changed
        self.mended = threading.Event()
        self.closing = False
        self.lock = threading.RLock()
        self._clocks: dict[str, Clock] = {}
        self._names = [*self.status, *setup.other_names]
        self._boundaries: dict[str, Boundaries] = {}
        self._edits_stamps: dict[Path, Stamp] = {}
        self.store = LabelStore(setup.target, setup.classes, self._names, self._clocks)
        self.rounds: dict[str, LabelStore] = {}  # only the leader ever reads other rounds
        state = cache_folder() / "review"
        state.mkdir(parents=True, exist_ok=True)
        self.journal = Journal(state / f"{key_of(setup.target.resolve())}.journal")
        self._file_lock = FileLock(state / "writing.lock", timeout=LOCK_WAIT_S)
        self.refresh()

    def touch(self, film: str) -> None:
        with self.lock:
            self.version += 1
            self.versions[film] = self.version

    def add(self, reel: Reel) -> None:
        with self.lock:
            self.reels[reel.film.name], self._clocks[reel.film.name] = reel, reel.clock
            self.by_pictures[reel.preview.key] = reel
            self.touch(reel.film.name)

    def refresh(self) -> set[str]:
        """Notice what other processes and programs have written, and to which films."""
        with self.lock:
            folders = round_folders(self.setup.labels) if self.setup.settle else {}
            changed = set(self.status) if folders.keys() != self.rounds.keys() else set()
            self.rounds = {
                name: self.rounds.get(name)
                or LabelStore(folder, self.setup.classes, self._names, self._clocks)
                for name, folder in folders.items()
            }
            for store in (self.store, *self.rounds.values()):
                changed |= store.refresh()
            changed |= self._refresh_edits()
            for film in changed & self.reels.keys():
                self.touch(film)
            return changed

    def _refresh_edits(self) -> set[str]:
        was = self._edits_stamps
        now = self._edits_stamps = {p: stamp_of(p) for p in self.setup.edits.rglob("[!.]*.csv")}
        if now == was:
            return set()
        paths = {path for path, _ in was.items() ^ now.items()}
        shared = any(path.name == FOR_FOLDER for path in paths)
        films = {f for f in self.status if shared or own_edits_file(self.setup.edits, f) in paths}
        for film in films:
            self._boundaries.pop(film, None)
        self.mended.set()
        return films

    def boundaries(self, reel: Reel) -> Boundaries:
        film = reel.film.name
        with self.lock:
            if film not in self._boundaries:
                path = edits_file(self.setup.edits, film)
                edits = read_edits(path).within(reel.frames, path)
                self._boundaries[film] = edits.applied(reel.detected)
            return self._boundaries[film]

    def shots(self, reel: Reel) -> list[Frames]:
        return list(pairwise([*self.boundaries(reel), reel.frames]))

    def label(self, changes: Sequence[Change]) -> set[str]:
        """Save the changes, or none of them if any rests on something out of date.

        Returns the films whose files turned out to have been changed from outside.
        """
        with self._writing() as foreign:
            by_film = defaultdict(list)
            for change in changes:
                by_film[change.film].append(change)
            for film, own in by_film.items():
                reel, now = self.reels[film], self.store.coverage(film)
                shots = set(self.shots(reel))
                for change in own:
                    self._check_classes(change)
                    if change.shot not in shots:
                        raise StaleError("This shot's boundaries were changed somewhere else.")
                    if now.match(*reel.seconds(change.shot)).verdict not in (
                        change.before,
                        change.after,
                    ):
                        raise StaleError("This shot was labelled somewhere else meanwhile.")
            for film, own in by_film.items():
                self._write(
                    film, [(self.reels[film].seconds(c.shot), c.before, c.after) for c in own]
                )
            return foreign

    def mend(self, film: str, remove: Sequence[int], add: Boundaries) -> None:
        with self._writing():
            reel = self.reels[film]
            now = self.boundaries(reel)
            if not all(0 < frame < reel.frames for frame in (*remove, *add)):
                raise InputError("A boundary must lie inside the film.")
            if any(frame not in now for frame in remove) or any(frame in now for frame in add):
                raise StaleError("These boundaries were changed somewhere else.")
            wanted = {frame: how for frame, how in now.items() if frame not in remove} | add
            edits = read_edits(edits_file(self.setup.edits, film))
            edits = edits.leading_to(wanted, reel.detected)
            write_edits(own_edits_file(self.setup.edits, film), edits)
            self.refresh()

    def undone(self, film: str) -> list[tuple[Span, Verdict]]:
        return self.journal.undone(film, self.store.coverage(film))

    def resolve_undone(self, *, restore: bool) -> None:
        """Put back the labels that another program's save took away, or accept their loss."""
        with self._writing():
            for film in self.reels:
                lost = []
                with suppress(InputError):  # the page offers nothing for a film that has problems
                    lost, now = self.undone(film), self.store.coverage(film)
                changes = [(span, now.match(*span).verdict, last) for span, last in lost]
                if changes and restore:
                    self._write(film, changes)
                elif changes:
                    for span, current, _ in changes:
                        self.journal.record(film, span, current, current)
                    self.touch(film)

    def _write(self, film: str, changes: Sequence[tuple[Span, Verdict, Verdict]]) -> None:
        self.touch(film)
        self.store.write(film, [(*span, after) for span, _, after in changes])
        for change in changes:
            self.journal.record(film, *change)

    def _check_classes(self, change: Change) -> None:
        after = change.after
        known = all(getattr(after, t) in (None, *self.setup.classes.classes(t)) for t in TASKS)
        if not known or (after.left_out and (after.scale or after.movement)):
            raise InputError("That is not one of this study's classes. Reload the page.")
        # Undo may bring back a reason that a person typed, but nothing that would run as a formula.
        if re.match(FORMULA, after.left_out or ""):
            raise InputError("A reason for leaving a shot out must not look like a formula.")

    @contextmanager
    def _writing(self) -> Iterator[set[str]]:
        with self.lock, self._file_lock:
            yield self.refresh()
