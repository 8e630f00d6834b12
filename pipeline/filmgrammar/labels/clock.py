"""What it takes to turn a film's frames and timecodes into seconds."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from filmgrammar.timecode import can_drop, frames_in_day, is_drop_frame, timecode_to_frames

if TYPE_CHECKING:
    from filmgrammar.video.probe import VideoInfo


@dataclass
class Clock:
    rate: Fraction
    start_timecode: str | None
    stated_end_s: float | None
    # Frames with known times, up to the film's end. It may read the film, so it is called late.
    measure: Callable[[], tuple[np.ndarray, np.ndarray]]

    @classmethod
    def of_video(cls, info: "VideoInfo", times: np.ndarray | None = None) -> Self:
        def measure() -> tuple[np.ndarray, np.ndarray]:
            from filmgrammar.video.decode import frame_times

            known = frame_times(info.path) if times is None else times
            return np.arange(len(known)), known

        end_s = info.duration_s if times is None else float(times[-1])
        return cls(info.rate, info.start_timecode, end_s, measure)

    @classmethod
    def of_shots(cls, shots: pd.DataFrame) -> Self:
        """From one film's rows of a shot table, with no need of the film."""
        start = shots["start_timecode"].iloc[0]

        def measure() -> tuple[np.ndarray, np.ndarray]:
            frames = np.r_[0, shots["start_frame"], shots["end_frame"]].astype(int)
            seconds = np.r_[0, shots["start_s"], shots["end_s"]].astype(float)
            frames, first = np.unique(frames, return_index=True)
            return frames, seconds[first]

        rate, end_s = Fraction(shots["rate"].iloc[0]), float(shots["end_s"].max())
        return cls(rate, None if pd.isna(start) else start or None, end_s, measure)

    @cached_property
    def _marks(self) -> tuple[np.ndarray, np.ndarray]:
        return self.measure()

    @property
    def end_s(self) -> float:
        return float(self._marks[1][-1])

    def reaches(self, seconds: float) -> bool:
        """Whether the film lasts so long, give or take a frame or a rounded last second."""

        def within(end_s: float) -> bool:
            return seconds <= end_s + 1 / float(self.rate) + 1e-3 or seconds == np.ceil(end_s)

        # A header may be wrong, so the frames have the last word before a time is refused.
        return within(self.stated_end_s or 0) or within(self.end_s)

    def seconds_at(self, frame: int) -> float:
        frames, seconds = self._marks
        beyond = max(frame - int(frames[-1]), 0)
        return float(np.interp(frame, frames, seconds)) + float(beyond / self.rate)

    def frame_at(self, time_s: float) -> int:
        frames, seconds = self._marks
        return round(float(np.interp(time_s, seconds, frames)))

    def since(self, origin: str | None, timecode: str) -> float:
        """Seconds from the timecode `origin`, or from 00:00:00:00, across midnight too."""
        drop = is_drop_frame(timecode) or (is_drop_frame(origin) and can_drop(self.rate))
        frames = timecode_to_frames(timecode, self.rate, drop=drop)
        frames -= timecode_to_frames(origin, self.rate, drop=drop) if origin else 0
        return float(frames % frames_in_day(self.rate, drop=drop) / self.rate)


def clocks_of(table: pd.DataFrame) -> dict[str, Clock]:
    """The `films` of `read_labels`, from a shot table."""
    return {str(film): Clock.of_shots(shots) for film, shots in table.groupby("film", sort=False)}
