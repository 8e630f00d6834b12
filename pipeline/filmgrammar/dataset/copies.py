"""Knowing a film again under another name, in another encoding, or as an excerpt."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.spatial import KDTree

from filmgrammar.errors import InputError
from filmgrammar.frames.record import Record

Fingerprint = list[list[int]]  # per shot: its length and its thumbnail, in hundredths

NEAR = 18  # the distance within which two shots are one
FLAT = 3.0  # grey levels of spread, under which a thumbnail tells nothing
SHARED = 0.5  # of the shorter film's shots


def fingerprint(records: Iterable[Record], lengths_s: Iterable[float]) -> Fingerprint:
    shots = []
    for record, length_s in zip(records, lengths_s, strict=True):
        thumbnail = record["thumbnail"].ravel()
        if thumbnail.std() > FLAT:
            thumbnail = thumbnail - thumbnail.mean()
            point = [np.log1p(length_s), *thumbnail / np.linalg.norm(thumbnail)]
            shots.append([round(100 * value) for value in point])
    return shots


class _Shelf:
    """The shots of some films, to be searched for copies of another."""

    def __init__(self, films: Mapping[int, Fingerprint]) -> None:
        self.films = {film: shots for film, shots in films.items() if shots}
        self._build()

    def _build(self) -> None:
        """Along the shots' principal axes, the tree rules out far more of them at each level."""
        self._owners = [film for film, shots in self.films.items() for _ in shots]
        self._taken = 0
        if self._owners:
            points = np.array([shot for shots in self.films.values() for shot in shots], float)
            centred = points - points.mean(axis=0)
            self._axes = np.linalg.eigh(centred.T @ centred)[1]
            self._tree = KDTree(points @ self._axes)

    def take(self, film: int) -> Fingerprint:
        self._taken += len(self.films[film])
        return self.films.pop(film)

    def copies_of(self, shots: Fingerprint) -> list[int]:
        """The films that share most of the shorter one's shots with these."""
        if self._taken > len(self._owners) / 2:
            self._build()
        if not self.films or not shots:
            return []
        own: Counter[int] = Counter()
        theirs: set[int] = set()
        for point in shots @ self._axes:
            within = self._tree.query_ball_point(point, NEAR + 1e-6)
            near = [shot for shot in within if self._owners[shot] in self.films]
            own.update({self._owners[shot] for shot in near})
            theirs.update(near)
        return sorted(
            film
            for film, count in Counter(self._owners[shot] for shot in theirs).items()
            if min(count, own[film]) >= SHARED * min(len(shots), len(self.films[film]))
        )


def copies(fingerprints: Sequence[Fingerprint]) -> list[tuple[int, int]]:
    """Pairs of positions whose films are copies: just enough pairs to join each with all of its.

    A film that is found leaves the search, or look-alike clips would cost their number squared.
    """
    shelf, pairs = _Shelf(dict(enumerate(fingerprints))), []
    for first in range(len(fingerprints)):
        waiting = [(first, shelf.take(first))] if first in shelf.films else []
        while waiting:
            film, shots = waiting.pop()
            for copy in shelf.copies_of(shots):
                pairs.append((film, copy))
                waiting.append((copy, shelf.take(copy)))
    return pairs


def refuse_seen(test: Mapping[str, Fingerprint], learnt: Mapping[str, Fingerprint]) -> None:
    """A film that shaped the starting weights would flatter them, under whatever name."""
    names, shelf = list(learnt), _Shelf(dict(enumerate(learnt.values())))
    seen = {new: names[old] for new, shots in test.items() for old in shelf.copies_of(shots)}
    if seen:
        listed = ", ".join(
            new if new == old else f"{new} (known as {old})" for new, old in seen.items()
        )
        raise InputError(
            f"the model learnt from these, so they can't be test films: {listed}. "
            "Put them under train in data.splits, or set train.init to null."
        )
