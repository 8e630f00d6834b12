"""Labelling shots while the detector is still reading the film, so that it is decoded once.

The detector's boundaries are taken as they come. After a skimmed film's second look, the few shots
that changed are decoded again. The result is thus that of finding the shots first.
"""

from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

import av
import pandas as pd

from filmgrammar.frames.bars import NO_BARS, Bars
from filmgrammar.frames.extract import ShotPictures
from filmgrammar.frames.source import HeldPictures, PictureSource, is_too_thin
from filmgrammar.params.frames import FramesParams
from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.video.decode import Picture
from filmgrammar.video.reader import FrameReader

R = TypeVar("R")

MOST_WAITING = 2**28  # bytes of pictures. Past this, decoding waits for the labelling


class EarlyShots(Generic[R]):
    """Watches the detector's pass, and sends each shot that has ended to `work`."""

    def __init__(
        self, work: Callable[[ShotPictures], R], params: FramesParams, pool: Executor
    ) -> None:
        self._work, self._params, self._pool = work, params, pool

    def begin(self, reader: FrameReader, detector: CutDetector) -> None:
        self._reader, self._detector = reader, detector
        self._source = PictureSource(reader, self._params)
        self._seen = array("q")
        self._unsettled: deque[Picture] = deque()
        self._open, self._last = HeldPictures(), 0
        self._bars, self._has_ended = NO_BARS, False
        # By a shot's first and last decoded frames and the bars before it: its result and bars.
        self._sent: dict[tuple[int, int, Bars], tuple[Future[R], Bars]] = {}
        self._waiting: deque[tuple[Future[R], int]] = deque()

    def see(self, number: int, time_s: float, frame: av.VideoFrame) -> None:
        self._seen.append(number)
        self._unsettled.append(self._source.picture(number, time_s, frame))
        self._settle(self._detector.settled)

    def end(self) -> None:
        self._settle(self._reader.counted)
        self._close()
        self._has_ended = True

    def results(self, shots: pd.DataFrame) -> list[R] | None:
        """For each final shot. None if the pass broke off at damage, or seeking fails."""
        if not self._has_ended:
            return None
        futures, bars = [], NO_BARS
        for shot in map(range, shots.start_frame, shots.end_frame):
            first, stop = (bisect_left(self._seen, edge) for edge in (shot.start, shot.stop))
            seen = self._seen[first:stop]
            is_thin = is_too_thin(len(seen), shot)
            sent = None if is_thin else self._sent.get((seen[0], seen[-1], bars))
            if sent is None:
                if not (pictures := self._source.again(shot if is_thin else seen)):
                    return None
                sent = self._send(pictures, bars)
            future, bars = sent
            futures.append(future)
        return [future.result() for future in futures]

    def _settle(self, before: int) -> None:
        while self._unsettled and self._unsettled[0].index < before:
            picture = self._unsettled.popleft()
            if picture.index in self._detector.transitions:
                self._close()
            self._open.add(picture)
            self._last = picture.index

    def _close(self) -> None:
        pictures, self._open = self._open.pictures, HeldPictures()
        if pictures:
            key = pictures[0].index, self._last, self._bars
            self._sent[key] = _, self._bars = self._send(pictures, self._bars)

    def _send(self, pictures: list[Picture], bars: Bars) -> tuple[Future[R], Bars]:
        shot = ShotPictures(pictures, self._params, bars)
        future = self._pool.submit(self._work, shot)
        self._waiting.append((future, len(shot) * pictures[0].rgb.nbytes))
        while self._waiting and (
            self._waiting[0][0].done() or sum(size for _, size in self._waiting) > MOST_WAITING
        ):
            self._waiting.popleft()[0].result()
        return future, shot.bars
