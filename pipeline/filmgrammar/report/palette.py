"""The classes of a table in their order, with colours that colour-blind readers can tell apart."""

from collections.abc import Collection, Sequence
from itertools import cycle, islice

import numpy as np

from filmgrammar.classes import CLASSES, MOVIESHOTS, Task

# Dark for near and light for far, so that the order survives in grey.
RAMP = ("#2a0b4a", "#6f1d7c", "#b8386f", "#ea6a47", "#f9a93a", "#f0dc82")
# Okabe and Ito's colours, but for a quiet grey for the first and commonest class.
DISTINCT = ("#c4c7cc", "#d55e00", "#0072b2", "#222222", "#009e73", "#e8d930", "#56b4e9", "#882255")


def ordered(found: Collection[str], task: Task, own: Sequence[str]) -> tuple[list[str], bool]:
    """The set of classes that the labels come from, and whether its order is known.

    A table doesn't hold that set. `own` is that of the study in which the command is run.
    """
    best = max((own, CLASSES[task], MOVIESHOTS[task]), key=lambda known: len({*known} & {*found}))
    others = sorted({*found} - {*best})
    if 2 * len(others) > len(found):
        return sorted(found), False
    return [*best, *others], not others


def colours(count: int, *, in_order: bool) -> list[str]:
    if not in_order:
        return list(islice(cycle(DISTINCT), count))
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    places = np.linspace(0, len(RAMP) - 1, count)
    mixed = np.transpose([np.interp(places, range(len(RAMP)), channel) for channel in stops.T])
    return [f"#{bytes(rgb).hex()}" for rgb in mixed.round().astype(np.uint8)]
