"""Decoding a film once, into a record per shot."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.frames.bars import BarFinder
from filmgrammar.frames.choice import Choice, choose
from filmgrammar.frames.record import Entries, pack_pictures, resized
from filmgrammar.frames.tracks import track_points
from filmgrammar.params.frames import FramesParams
from filmgrammar.video.decode import Picture, read_pictures

BLACK_PEAK = 28  # a picture is black when no patch of it is brighter
BLACK_SHARE = 0.75  # a shot is black when this share of it is: its ends may lie in fades
THUMBNAIL = (6, 6)  # of the average picture, by which copies of a film are known


def extract(path: Path, shots: pd.DataFrame, params: FramesParams) -> Iterator[Entries]:
    """Yield a record for each row of a film's shot table. One shot is in memory at a time."""
    starts = shots.start_frame.to_numpy(int)
    lengths = zip(shots.end_frame - starts, shots.end_s - shots.start_s, strict=True)
    choices = [choose(int(frames), seconds, params) for frames, seconds in lengths]
    wanted = [int(i) for start, c in zip(starts, choices, strict=True) for i in start + c.wanted]
    bars = BarFinder()
    with closing(read_pictures(path, long_side=params.long_side, wanted=wanted)) as decoded:
        for choice in choices:
            try:
                yield shot_record(islice(decoded, len(choice.wanted)), choice, bars)
            except EOFError as error:
                raise InputError(f"{path}: ends before its shots do. Was it changed?") from error


def shot_record(wanted: Iterable[Picture], choice: Choice, bars: BarFinder) -> Entries:
    """The record of one shot, from its wanted pictures in order.

    `candidates` and `pairs` hold slots of the kept pictures, and times count from the first.
    """
    kept, grey, colour, times = choice.kept, {}, {}, {}
    for i, picture in zip(choice.wanted, wanted, strict=False):
        grey[i], times[i] = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY), picture.time_s
        if i in kept:
            colour[i] = picture.rgb
    if len(grey) < len(choice.wanted):
        raise EOFError
    start_s = min(times.values())
    average = np.asarray(np.mean([grey[i] for i in kept], axis=0, dtype=np.float32))
    area = bars.picture_area(average)
    peaks = np.array([resized(grey[i][area], 80).max() for i in choice.candidates.ravel()])
    return {
        **pack_pictures(colour[i][area] for i in kept),
        "times": np.array([times[i] - start_s for i in kept], np.float32),
        "candidates": np.searchsorted(kept, choice.candidates),
        "pairs": np.searchsorted(kept, choice.pairs),
        "black": np.array(np.mean(peaks <= BLACK_PEAK) >= BLACK_SHARE),
        "thumbnail": cv2.resize(average[area], THUMBNAIL, interpolation=cv2.INTER_AREA),
        "track_times": np.array([times[i] - start_s for i in choice.tracked], np.float32),
        **track_points([grey[i][area] for i in choice.tracked]),
    }
