"""Cuts between cards of plain colour.

Without texture to compare, the network takes such a step for a change of light.
"""

import numpy as np

from filmgrammar.shots.cuts.features import REACH

HOLD = 5  # frames that each card lasts at least, which a flash doesn't
STEP, STEADY = 16, 4  # levels, in the channel that changes most
PLAIN_WITHIN, PLAIN_SHARE = 10, 0.6


def is_cut_between_cards(pictures: np.ndarray) -> np.ndarray:
    """An answer for each of the tiny pictures but the first and last REACH."""
    samples = pictures[:, 2::4, 2::4].reshape(len(pictures), -1, 3).astype(np.int16)
    grounds = np.sort(samples.transpose(0, 2, 1))[..., samples.shape[1] // 2]
    steps = np.abs(np.diff(grounds, axis=0, prepend=grounds[:1])).max(1)
    found = np.zeros(len(pictures) - 2 * REACH, bool)
    for place in np.flatnonzero(steps[REACH:-REACH] >= STEP):
        around = slice(place + REACH - HOLD, place + REACH + HOLD)
        near = np.abs(samples[around] - grounds[around, None]).max(2) <= PLAIN_WITHIN
        found[place] = near.mean(1).min() >= PLAIN_SHARE and (steps[around][1:] > STEADY).sum() == 1
    return found
