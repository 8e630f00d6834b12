"""Knowing a film again under another name, in another encoding, or as an excerpt."""

from collections import defaultdict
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


def copies(fingerprints: Sequence[Fingerprint]) -> list[tuple[int, int]]:
    """The pairs of positions whose films share most of the shorter one's shots."""
    owner = [film for film, shots in enumerate(fingerprints) for _ in shots]
    if not owner:
        return []
    tree = KDTree([shot for shots in fingerprints for shot in shots])
    shared = defaultdict(list)
    for first, second in tree.query_pairs(NEAR):
        if owner[first] != owner[second]:
            shared[owner[first], owner[second]].append((first, second))
    return sorted(
        films
        for films, pairs in shared.items()
        if min(len(set(side)) for side in zip(*pairs, strict=True))
        >= SHARED * min(len(fingerprints[film]) for film in films)
    )


def refuse_seen(test: Mapping[str, Fingerprint], learnt: Mapping[str, Fingerprint]) -> None:
    """A film that shaped the starting weights would flatter them, under whatever name."""
    names = [*test, *learnt]
    seen = {
        names[first]: names[second]
        for first, second in copies([*test.values(), *learnt.values()])
        if first < len(test) <= second
    }
    if seen:
        listed = ", ".join(
            new if new == old else f"{new} (known as {old})" for new, old in seen.items()
        )
        raise InputError(
            f"the model learnt from these, so they can't be test films: {listed}. "
            "Put them under train in data.splits, or set train.init to null."
        )
