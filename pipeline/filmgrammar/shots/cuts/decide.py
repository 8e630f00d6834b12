"""From each frame's probabilities to boundaries."""

import numpy as np

from filmgrammar.shots.cuts.network import STATES

CUT = STATES.index("cut")
# A gradual transition has many frames in which to peak, and smooth motion can pass for one.
GRADUAL_DOUBT = 60  # its odds are divided by this
OWN_EVENT_FRAMES = 12  # a fade this near to a cut is part of the same transition


def is_stirring(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """The frames that may belong to a transition."""
    return 1 - probabilities[:, 0] > threshold / 2


def may_be_cut(probabilities: np.ndarray) -> np.ndarray:
    """The frames that are neither plainly a cut nor plainly not one."""
    return (probabilities[:, CUT] > 0.015) & (probabilities[:, CUT] < 0.9)


def may_be_gradual(probabilities: np.ndarray) -> bool:
    """Whether a run of stirring frames is neither plainly gradual nor plainly not."""
    return bool(0.6 < probabilities[:, CUT + 1 :].sum(1).max() < 0.998)


def boundaries_in(
    frames: np.ndarray, probabilities: np.ndarray, black: np.ndarray, threshold: float
) -> list[tuple[int, str]]:
    """Places in one unbroken run of stirring frames where shots begin, and how they begin.

    `frames` holds their frame numbers, which may have gaps. `black` says which are black.
    """
    cut = np.pad(probabilities[:, CUT], 1)
    before, here, after = cut[:-2], cut[1:-1], cut[2:]
    is_cut = (here > before) & (here >= after) & (here + np.maximum(before, after) > threshold)
    found = [(int(place), "cut") for place in np.flatnonzero(is_cut)]

    change = 1 - probabilities[:, 0]
    weights = change - here if found else change
    peak = weights.max()
    if peak / (peak + GRADUAL_DOUBT * (1 - peak)) <= threshold:
        return found
    edges = np.flatnonzero(np.diff(np.pad(black, 1))).reshape(-1, 2).tolist()
    dips = [(start + end) // 2 for start, end in edges if start > 0 and end < len(black)]
    if len(dips) > 1 and not found:  # fades that follow one another without a rest
        return [(place, "fade") for place in dips]
    middle = np.average(frames, weights=weights**2) + 0.25
    if any(abs(frames[place] - middle) <= OWN_EVENT_FRAMES for place, _ in found):
        return found
    shares = probabilities.sum(0)
    shares[: CUT + bool(found)] = 0
    return sorted([*found, (int(np.abs(frames - middle).argmin()), STATES[shares.argmax()])])
