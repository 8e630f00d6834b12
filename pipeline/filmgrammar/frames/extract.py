"""Decoding a film once, into a record per shot."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from filmgrammar.frames.bars import NO_BARS, Bars, find_bars, inside
from filmgrammar.frames.choice import choose, spread
from filmgrammar.frames.record import Entries, pack_pictures, resized
from filmgrammar.frames.source import PictureSource
from filmgrammar.frames.tracks import track_points
from filmgrammar.params.frames import FramesParams
from filmgrammar.threads import in_threads
from filmgrammar.video.damage import DAMAGED
from filmgrammar.video.decode import Picture
from filmgrammar.video.probe import probe
from filmgrammar.video.reader import FrameReader

BLACK_PEAK = 28  # a picture is black when no patch of it is brighter
BLACK_SHARE = 0.75  # a shot is black when this share of it is: its ends may lie in fades
THUMBNAIL = (6, 6)  # of the average picture, by which copies of a film are known


class ShotPictures:
    """What is chosen of a shot's pictures, and its black bars, given those of the shot before."""

    def __init__(
        self, pictures: Sequence[Picture], params: FramesParams, bars: Bars = NO_BARS
    ) -> None:
        numbers = np.array([picture.index for picture in pictures])
        self._times = np.array([p.time_s - pictures[0].time_s for p in pictures], np.float32)
        self._choice = choice = choose(numbers, float(self._times[-1]), params)
        self._rgb = {i: pictures[i].rgb for i in np.union1d(choice.kept, choice.tracked)}
        self._average = np.zeros(pictures[0].rgb.shape[:2], np.float32)
        for i in choice.kept:
            cv2.accumulate(cv2.cvtColor(self._rgb[i], cv2.COLOR_RGB2GRAY), self._average)
        self._average /= len(choice.kept)
        self.bars = find_bars(self._average, bars)

    def __len__(self) -> int:
        return len(self._rgb)

    def record(self, spreads: Collection[int] | None = None) -> Entries:
        """`candidates` and `pairs` hold slots of the kept pictures. Times count from the first.

        `spreads` are the counts that `spread_slots` will be asked for, if no other slot is read.
        """
        choice, kept = self._choice, self._choice.kept
        candidates = choice.candidates.ravel()
        read = kept
        if spreads is not None:
            read = np.concatenate([candidates[spread(n, len(candidates))] for n in spreads])
        average = inside(self._average, self.bars)
        return {
            **pack_pictures(inside(self._rgb[i], self.bars) if i in read else None for i in kept),
            "times": self._times[kept],
            "candidates": np.searchsorted(kept, choice.candidates),
            "pairs": np.searchsorted(kept, choice.pairs),
            "black": np.array(self._is_black(candidates)),
            "thumbnail": cv2.resize(average, THUMBNAIL, interpolation=cv2.INTER_AREA),
            "track_times": self._times[choice.tracked],
            **track_points([self._grey(i) for i in choice.tracked]),
        }

    def _grey(self, place: int) -> np.ndarray:
        return cv2.cvtColor(inside(self._rgb[place], self.bars), cv2.COLOR_RGB2GRAY)

    def _is_black(self, places: np.ndarray) -> bool:
        lit = 0
        for place in places:
            lit += int(resized(self._grey(place), 80).max() > BLACK_PEAK)
            if lit > (1 - BLACK_SHARE) * len(places):
                return False
        return True


def shot_pictures(path: Path, shots: pd.DataFrame, params: FramesParams) -> Iterator[ShotPictures]:
    """For each row of a film's shot table."""
    damaged = any(DAMAGED in str(warning) for warning in shots.get("warning", ()))
    source = PictureSource(FrameReader(probe(path), skim=True, careful=damaged), params)
    bars = NO_BARS
    for pictures in source.shots(map(range, shots.start_frame, shots.end_frame)):
        shot = ShotPictures(pictures, params, bars)
        bars = shot.bars
        yield shot


def extract(path: Path, shots: pd.DataFrame, params: FramesParams) -> Iterator[Entries]:
    """Yield a record for each row of a film's shot table. A few shots are in memory at a time."""
    return in_threads(ShotPictures.record, shot_pictures(path, shots, params))
