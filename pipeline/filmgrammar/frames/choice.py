"""Which pictures of a shot are looked at. Nothing here decodes."""

from dataclasses import dataclass

import numpy as np

from filmgrammar.params.frames import FramesParams

FLOW_GAP_S = 0.25  # further apart, fast moves leave too little in common
FEWEST_STEPS = 8  # tracked, where the shot has the frames


@dataclass(frozen=True)
class Choice:
    """Places among the shot's pictures. They repeat where a shot has too few."""

    candidates: np.ndarray  # (segments, candidates)
    pairs: np.ndarray  # (segments, 2): the pictures that flow runs between
    tracked: np.ndarray  # as evenly spaced as the pictures allow

    @property
    def kept(self) -> np.ndarray:
        return np.union1d(self.candidates, self.pairs)


def spread(count: int, among: int) -> np.ndarray:
    """The middles of `count` equal parts of range(among)."""
    return (2 * np.arange(count) + 1) * among // (2 * count)


def choose(numbers: np.ndarray, span_s: float, params: FramesParams) -> Choice:
    """`numbers` are the frames at hand, and `span_s` the time from the first to the last."""
    count, frames = len(numbers), int(numbers[-1] - numbers[0]) + 1
    span_s = max(span_s, 1e-3)
    candidates = spread(params.segments * params.candidates, count).reshape(params.segments, -1)
    gap = max(1, min(count // candidates.size, round(FLOW_GAP_S * (count - 1) / span_s)))
    second = np.minimum(candidates[:, params.candidates // 2] + gap, count - 1)
    pairs = np.column_stack([np.maximum(second - gap, 0), second])

    # The 0.1 keeps 30 and 29.97 frames a second, however their times are rounded, on one side.
    usual = round((frames - 1) / span_s / params.track_rate + 0.1)
    stride = max(1, min(usual, frames // FEWEST_STEPS))
    following = np.searchsorted(numbers, numbers + stride)
    tracked = [int(np.searchsorted(numbers, numbers[0] + (frames - 1) % stride // 2))]
    while following[tracked[-1]] < count:
        tracked.append(following[tracked[-1]])
    return Choice(candidates, pairs, np.array(tracked))
