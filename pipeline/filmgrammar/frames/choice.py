"""Which frames of a shot are looked at. Nothing here decodes."""

from dataclasses import dataclass

import numpy as np

from filmgrammar.params.frames import FramesParams

FLOW_GAP_S = 0.25  # further apart, fast moves leave too little in common
TRACKED_STEPS = (8, 1440)  # fewest, where the shot has the frames, and most, to bound the memory


@dataclass(frozen=True)
class Choice:
    """Frame numbers from the shot's start. They repeat where a shot has too few frames."""

    candidates: np.ndarray  # (segments, candidates)
    pairs: np.ndarray  # (segments, 2): the frames that flow runs between
    tracked: np.ndarray  # evenly spaced

    @property
    def kept(self) -> np.ndarray:
        return np.union1d(self.candidates, self.pairs)

    @property
    def wanted(self) -> np.ndarray:
        return np.union1d(self.kept, self.tracked)


def spread(count: int, among: int) -> np.ndarray:
    """The middles of `count` equal parts of range(among)."""
    return (2 * np.arange(count) + 1) * among // (2 * count)


def choose(frames: int, duration_s: float, params: FramesParams) -> Choice:
    rate = frames / max(duration_s, 1e-3)
    candidates = spread(params.segments * params.candidates, frames).reshape(params.segments, -1)
    gap = max(1, min(frames // candidates.size, round(FLOW_GAP_S * rate)))
    second = np.minimum(candidates[:, params.candidates // 2] + gap, frames - 1)
    pairs = np.column_stack([np.maximum(second - gap, 0), second])

    fewest, most = TRACKED_STEPS
    stride = min(round(rate / params.track_rate), frames // fewest)
    stride = max(1, stride, -(-(frames - 1) // most))
    tracked = np.arange((frames - 1) % stride // 2, frames, stride)
    return Choice(candidates, pairs, tracked)
