"""Dealing films into training, validation and test."""

import hashlib
from collections.abc import Mapping, Sequence

from filmgrammar.errors import InputError

SPLITS = ("train", "val", "test")


def check_enough(films: int, folds: int | None = None) -> None:
    if films < len(SPLITS):
        raise InputError(
            f"data.films: {films} different labelled film(s), but training, validation and test "
            "each need one of their own. Add films with labels."
        )
    if folds and folds > films:
        raise InputError(
            f"manifest.folds is {folds}, but there are {films} different labelled films to test. "
            f"Set it to {films} or less."
        )


def quotas(films: int, ratio: Sequence[int], given: Sequence[int] = (0, 0, 0)) -> list[int]:
    """Films per split, by Sainte-Laguë's rule: one film more never lowers a split's count."""
    counts = list(given)
    for _ in range(films - sum(given)):
        neediest = max(
            range(len(counts)), key=lambda i: (not counts[i], ratio[i] / (counts[i] + 0.5))
        )
        counts[neediest] += 1
    return counts


def deal(films: Mapping[str, str | None], ratio: Sequence[int], seed: int) -> dict[str, str]:
    """A split for each film whose value is None; the others keep theirs.

    A film's lots depend on itself alone, so adding one mostly moves one other or none, and never
    more than two. Validation draws first and apart: were it wedged between the large splits in
    one ranking, a film would have to cross it whenever they traded one.
    """
    check_enough(len(films))
    dealt = {film: split for film, split in films.items() if split}
    given = [list(dealt.values()).count(split) for split in SPLITS]
    wanted = dict(zip(SPLITS, quotas(len(films), ratio, given), strict=True))
    for split in ("val", "test", "train"):
        free = sorted(films.keys() - dealt.keys(), key=lambda film: lot(seed, split, film))
        dealt |= dict.fromkeys(free[: wanted[split] - given[SPLITS.index(split)]], split)
    return dealt


def lot(seed: int, split: str, film: str) -> bytes:
    return hashlib.sha256(f"{seed} {split} {film}".encode()).digest()
