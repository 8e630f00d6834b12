"""A small copy of a film in which any frame is quick to reach, whatever the film's own codec."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import dropwhile, groupby, islice
from pathlib import Path

import av
import cv2
import numpy as np

from filmgrammar.errors import InputError
from filmgrammar.video.decode import Picture, read_pictures
from filmgrammar.video.size import fitted_size
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import key_of, remembered

LONG_SIDE = 640
CHUNK = 12  # frames from one key frame to the next, and in one picture sent to the page
PART = 50 * CHUNK  # frames in one file
STRIP = 8  # frames in a strip
STRIP_SIDE = 320
_TICK = Fraction(1, 24)  # a frame's timestamp is its number in its part


class Preview:
    """It is made in parts, so that work can begin on the first, and each part is remembered."""

    def __init__(self, film: Path, digest: str, frames: int) -> None:
        self.film, self.frames = film, frames
        self.key = key_of("preview", digest, code_digest(__name__))
        self._parts: list[Path] = []

    @property
    def ready(self) -> int:
        """How many of the film's first frames can be shown."""
        return min(len(self._parts) * PART, self.frames)

    def grow(self) -> Iterator[None]:
        """Yields after each part that had to be made. The film is decoded once at most."""
        with closing(read_pictures(self.film, long_side=LONG_SIDE)) as pictures:
            for first in range(0, self.frames, PART):
                write = partial(self._write_part, pictures, first)
                part, made = remembered(key_of(self.key, first, PART), write, suffix=".mp4")
                self._parts.append(part)
                if made:
                    yield

    def chunk(self, number: int) -> bytes:
        """A chunk's frames one above the other. The last frame fills a chunk at the film's end."""
        wanted = [min(number * CHUNK + at, self.frames - 1) for at in range(CHUNK)]
        return _jpeg(np.vstack(self._pictures(wanted, LONG_SIDE)))

    def strip(self, start: int, end: int) -> bytes:
        """Frames spread over a shot from its first to its last, side by side."""
        steps = (math.floor(at * (end - 1 - start) / (STRIP - 1) + 0.5) for at in range(STRIP))
        return _jpeg(np.hstack(self._pictures([start + step for step in steps], STRIP_SIDE)))

    def _pictures(self, wanted: Iterable[int], long_side: int) -> list[np.ndarray]:
        return [
            picture
            for part, numbers in groupby(wanted, lambda number: number // PART)
            for picture in _frames(self._parts[part], (n % PART for n in numbers), long_side)
        ]

    def _write_part(self, pictures: Iterator[Picture], first: int, path: Path) -> None:
        count = min(PART, self.frames - first)
        own = islice(dropwhile(lambda picture: picture.index < first, pictures), count)
        if _encode((picture.rgb for picture in own), path) < count:
            raise InputError(f"{self.film}: changed while it was read. Start the review again.")


def _encode(pictures: Iterable[np.ndarray], path: Path) -> int:
    """Returns how many pictures there were."""
    count = 0
    with av.open(f"file:{path}", "w", format="mp4") as container:
        settings = {"crf": "25", "preset": "superfast", "tune": "fastdecode"}
        settings["x264-params"] = f"keyint={CHUNK}:min-keyint={CHUNK}:scenecut=0:bframes=0"
        stream = container.add_stream("libx264", 1 / _TICK, dict(settings))
        encoder = stream.codec_context
        for count, rgb in enumerate(pictures, 1):
            if count == 1:
                encoder.height, encoder.width = (side + side % 2 for side in rgb.shape[:2])
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb))
            frame.pts, frame.time_base = count - 1, _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return count


def _frames(path: Path, wanted: Iterable[int], long_side: int) -> list[np.ndarray]:
    pictures: list[np.ndarray] = []
    with av.open(f"file:{path}", format="mp4") as container:
        stream = container.streams.video[0]
        decoder = stream.codec_context
        decoder.thread_count = 1
        step = _TICK / Fraction(stream.time_base.numerator, stream.time_base.denominator)
        size = fitted_size(decoder.width, decoder.height, long_side)
        convert, at = av.video.reformatter.VideoReformatter(), -1
        for number in wanted:
            if at < 0 or number // CHUNK > at // CHUNK:
                container.seek(int(number * step), stream=stream)
                decoded = container.decode(stream)
            while at < number:
                frame = next(decoded)
                at = round((frame.pts or 0) / step)
            pictures.append(convert.reformat(frame, *size, "bgr24", threads=1).to_ndarray())
    return pictures


def _jpeg(bgr: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
