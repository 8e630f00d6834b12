"""A robust fit of shift, zoom and roll to tracked points.

Points and shifts are complex numbers, x + iy, in picture widths. A motion moves the point z by
`shift + grow * z`: the real part of `grow` is zoom, and its imaginary part is roll.
"""

from dataclasses import dataclass

import numpy as np

NOISE = 0.3 / 320  # of a tracked point
SLACK = 0.08  # of its own shift, for the perspective and parallax that the fit leaves out
TRIALS = 40
POINTS_AT_ONCE = 20_000  # for all trials. A long shot has more, and takes them a few at a time


@dataclass(frozen=True)
class Motion:
    shift: np.ndarray  # (steps,)
    grow: np.ndarray  # (steps,)
    agreement: np.ndarray  # (steps, points): 1 on the motion, falling to 0 off it

    def at(self, points: np.ndarray) -> np.ndarray:
        return self.shift[:, None] + self.grow[:, None] * points


def fit_motion(points: np.ndarray, shifts: np.ndarray, weights: np.ndarray) -> Motion:
    """For each step, the motion that the most weight agrees with. All are (steps, points)."""
    tolerance = (NOISE + SLACK * np.abs(shifts)) ** 2

    def agreement(shift: np.ndarray, grow: np.ndarray) -> np.ndarray:
        miss = shifts - shift[..., None] - grow[..., None] * points
        return 1 / (1 + (miss.real**2 + miss.imag**2) / tolerance)

    shift, grow = _trials(points, shifts, weights)
    groups = np.array_split(np.arange(TRIALS), points.size // POINTS_AT_ONCE + 1)
    support = [(agreement(shift[some], grow[some]) * weights).sum(axis=-1) for some in groups]
    best = np.concatenate(support).argmax(axis=0)
    shift, grow = (trials[best, np.arange(len(points))] for trials in (shift, grow))
    for _ in range(4):
        shift, grow = least_squares(points, shifts, weights * agreement(shift, grow) ** 2)
    return Motion(shift, grow, agreement(shift, grow))


def _trials(
    points: np.ndarray, shifts: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Motions through pairs of points drawn by weight, and plain shifts: (trials, steps)."""
    running = weights.cumsum(axis=1)
    quantiles = np.random.default_rng(0).random((2, TRIALS, 1, 1))
    drawn = (running > quantiles * running[:, -1:]).argmax(axis=-1)
    steps = np.arange(len(points))
    (first, second), (first_shift, second_shift) = points[steps, drawn], shifts[steps, drawn]
    apart = np.abs(second - first) > 0.1
    apart[::4] = False
    grow = np.divide(second_shift - first_shift, second - first, np.zeros_like(first), where=apart)
    return first_shift - grow * first, grow


def least_squares(
    points: np.ndarray, shifts: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    share = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)
    centre, mean = ((share * values).sum(axis=1) for values in (points, shifts))
    offset = points - centre[:, None]
    extent = (share * np.abs(offset) ** 2).sum(axis=1) + 1e-3  # a small patch can't tell zoom
    grow = (share * offset.conj() * shifts).sum(axis=1) / extent
    return mean - grow * centre, grow
