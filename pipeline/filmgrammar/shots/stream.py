"""Our decoder as a PySceneDetect back end, so that its frame numbers are ours."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from scenedetect import FrameTimecode
from scenedetect.common import TimecodeLike
from scenedetect.video_stream import SeekError, VideoStream

from filmgrammar.video.probe import VideoInfo


class PictureStream(VideoStream):
    """Hands over numbered BGR pictures once. A position counts frames, whatever their times."""

    BACKEND_NAME = "filmgrammar"

    def __init__(
        self, info: VideoInfo, size: tuple[int, int], pictures: Iterator[tuple[int, np.ndarray]]
    ) -> None:
        self._info, self._size, self._pictures = info, size, pictures
        self._read = 0

    def read(self, decode: bool = True) -> np.ndarray | bool:
        for number, picture in self._pictures:
            self._read = number + 1
            return picture if decode else True
        return False

    def reset(self) -> None:
        raise SeekError("this stream is read once")

    def seek(self, target: TimecodeLike) -> None:
        raise SeekError("this stream is read once")

    @property
    def path(self) -> str:
        return str(self._info.path)

    @property
    def name(self) -> str:
        return self._info.path.stem

    @property
    def is_seekable(self) -> bool:
        return False

    @property
    def frame_rate(self) -> Fraction:
        return self._info.rate

    @property
    def duration(self) -> None:
        return None

    @property
    def frame_size(self) -> tuple[int, int]:
        return self._size

    @property
    def aspect_ratio(self) -> float:
        return 1.0

    @property
    def position(self) -> FrameTimecode:
        return FrameTimecode(max(0, self._read - 1), self.frame_rate)

    @property
    def position_ms(self) -> float:
        return 1000 * self.position.seconds

    @property
    def frame_number(self) -> int:
        return self._read
