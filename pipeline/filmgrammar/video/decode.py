"""A film's pictures and their times."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from filmgrammar.video.convert import Converter
from filmgrammar.video.probe import VideoInfo, probe
from filmgrammar.video.reader import FrameReader, Timeline
from filmgrammar.video.size import fitted_size
from filmgrammar.video.still import read_still


class Picture(NamedTuple):
    index: int  # type: ignore[assignment]
    time_s: float
    rgb: np.ndarray


def read_pictures(
    path: Path, *, long_side: int, wanted: Iterable[int] | None = None
) -> Generator[Picture, None, None]:
    """The frames as a viewer sees them, all of one size and never enlarged.

    `wanted` holds ascending frame numbers. A repeated one gives one picture, and those past the
    film's end give none.
    """
    info = probe(path)
    size = fitted_size(info.width, info.height, long_side)
    numbers = iter(count() if wanted is None else wanted)
    target = next(numbers, None)
    if target is None:
        return
    if info.is_still:
        if target == 0:
            yield Picture(0, 0.0, cv2.resize(read_still(path), size, interpolation=cv2.INTER_AREA))
        return
    convert = Converter(info, size)
    with closing(FrameReader(info).frames()) as frames:
        for index, time_s, frame in frames:
            if index < target:
                continue
            yield Picture(index, time_s, convert(frame))
            target = next((number for number in numbers if number > index), None)
            if target is None:
                return


def read_timeline(info: VideoInfo) -> Timeline:
    """When each frame starts, and whether the film could be read whole."""
    if info.is_still:
        return Timeline(np.array([0, float(1 / info.rate)]))
    for careful in (False, True):
        reader = FrameReader(info, rough=True, skim=not careful, careful=careful)
        for _ in reader.frames():
            pass
        if reader.damage.first_frame is None:  # only a full reading finds all damage
            break
    return reader.timeline


def frame_times(path: Path) -> np.ndarray:
    """Each frame's start and then the film's end, in seconds from the first picture."""
    return read_timeline(probe(path)).times
