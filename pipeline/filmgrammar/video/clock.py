"""Turning the timestamps of decoded frames into times that start at 0 and only go forward."""

from array import array
from fractions import Fraction

import numpy as np

SPLICE_S = 10  # FFmpeg too takes a longer leap in a broadcast stream for a splice


class Clock:
    """Times frames by their stamps. A frame with none, or with a wrong one, follows the last."""

    def __init__(self, time_base: Fraction, rate: Fraction, *, spliced: bool = False) -> None:
        self._numerator, self._denominator = time_base.numerator, time_base.denominator
        self._usual_ticks = float(1 / (rate * time_base))
        self._slack = 4 * self._usual_ticks
        self._longest_leap = float(SPLICE_S / time_base) if spliced else float("inf")
        self._starts = array("d")  # in ticks, where whole numbers are exact
        self._origin: float | None = None
        self._end = 0.0

    def __len__(self) -> int:
        return len(self._starts)

    def add(self, stamp: int | None, duration: int | None, next_stamp: int | None = None) -> float:
        """Count the next frame and return its start in seconds."""
        start = self._end
        if stamp is not None and self._origin is None:
            self._origin = stamp - start
        elif stamp is not None and self._origin is not None:
            last = self._origin + self._starts[-1]
            if next_stamp is not None and last < next_stamp < stamp - self._slack:
                pass  # a stray stamp, which the next frame takes back
            elif 0 < stamp - last <= self._longest_leap:
                start = stamp - self._origin
            elif abs(stamp - last) <= self._slack:  # a repeated stamp must not shift later frames
                start = self._starts[-1] + self._usual_ticks / 100
            elif next_stamp is None or not 0 < next_stamp - last <= self._slack:
                self._origin = stamp - start  # the file's clock was set anew
        self._starts.append(start)
        self._end = start + (duration if duration and duration > 0 else self._usual_ticks)
        return self.start_s(-1)

    def start_s(self, frame: int) -> float:
        return self._starts[frame] * self._numerator / self._denominator

    def times(self) -> np.ndarray:
        """Each frame's start and then the last one's end, in seconds."""
        return np.append(self._starts, self._end) * self._numerator / self._denominator
