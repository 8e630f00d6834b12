"""The pictures that a shot's record is made from.

A large film is skimmed, as it is when its shots are found, so that one pass can serve both. A
record depends only on which of the decoded frames lie in its shot.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

import av

from filmgrammar.errors import InputError
from filmgrammar.params.frames import FramesParams
from filmgrammar.video.convert import Converter
from filmgrammar.video.decode import Picture, read_pictures
from filmgrammar.video.reader import FrameReader
from filmgrammar.video.size import fitted_size

FEWEST = 4  # a shot that skimming leaves fewer frames of is decoded in full
MOST_BYTES = 2**28  # of a shot's pictures
ALWAYS_ROOM_FOR = 256


class PictureSource:
    def __init__(self, reader: FrameReader, params: FramesParams) -> None:
        self._reader, self._long_side = reader, params.long_side
        info = reader.info
        self._convert = Converter(info, fitted_size(info.width, info.height, params.long_side))

    def picture(self, number: int, time_s: float, frame: av.VideoFrame) -> Picture:
        return Picture(number, time_s, self._convert(frame))

    def shots(self, ranges: Iterable[range]) -> Iterator[list[Picture]]:
        """Read the film through, for the pictures of these ascending ranges of frames."""
        info = self._reader.info
        if info.is_still:
            yield from (list(read_pictures(info.path, long_side=self._long_side)) for _ in ranges)
            return
        with closing(self._reader.frames()) as decoded:
            frames = chain(decoded, [None])
            frame = next(frames)
            for shot in ranges:
                held = HeldPictures()
                while frame and frame[0] < shot.stop:
                    if frame[0] >= shot.start:
                        held.add(self.picture(*frame))
                    frame = next(frames)
                pictures = held.pictures
                if shot.stop <= self._reader.counted and is_too_thin(len(pictures), shot):
                    pictures = self.again(shot) or pictures
                if shot.stop > self._reader.counted or not pictures:
                    raise InputError(f"{info.path}: ends before its shots do. Was it changed?")
                yield pictures

    def again(self, numbers: Sequence[int]) -> list[Picture]:
        """Decode frames that the reader has passed. There are none unless all can be had."""
        held = HeldPictures()
        for number, frame in self._reader.revisit(numbers):
            held.add(self.picture(number, self._reader.time_of(number), frame))
        return held.pictures if held.offered == len(numbers) else []


def is_too_thin(decoded: int, shot: range) -> bool:
    return decoded < min(FEWEST, len(shot))


class HeldPictures:
    """A shot's pictures as they come. Of a very long shot, every second, fourth, and so on."""

    def __init__(self) -> None:
        self.pictures: list[Picture] = []
        self.offered, self._stride = 0, 1

    def add(self, picture: Picture) -> None:
        if self.offered % self._stride == 0:
            self.pictures.append(picture)
        self.offered += 1
        if len(self.pictures) > max(ALWAYS_ROOM_FOR, MOST_BYTES // picture.rgb.nbytes):
            self.pictures, self._stride = self.pictures[::2], 2 * self._stride
