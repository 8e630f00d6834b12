"""A small copy of a film in which any frame is quick to reach, whatever the film's own codec."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from filmgrammar.video.decode import read_pictures

LONG_SIDE = 640
CHUNK = 12  # frames from one key frame to the next, and in one picture sent to the page
STRIP = 8  # frames in a strip
STRIP_SIDE = 320
_TICK = Fraction(1, 24)  # a frame's timestamp is its number


def write_preview(film: Path, path: Path, on_frame: Callable[[float], None]) -> None:
    """Copy every frame, and tell `on_frame` each one's time in the film."""
    with av.open(f"file:{path}", "w", format="mp4") as container:
        settings = {"crf": "25", "preset": "superfast", "tune": "fastdecode"}
        settings["x264-params"] = f"keyint={CHUNK}:min-keyint={CHUNK}:scenecut=0:bframes=0"
        stream = container.add_stream("libx264", 1 / _TICK, dict(settings))
        encoder = stream.codec_context
        for index, time_s, rgb in read_pictures(film, long_side=LONG_SIDE):
            if index == 0:
                encoder.height, encoder.width = (side + side % 2 for side in rgb.shape[:2])
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb))
            frame.pts, frame.time_base = index, _TICK
            container.mux(stream.encode(frame))
            on_frame(time_s)
        container.mux(stream.encode())


def chunk_picture(path: Path, number: int, frames: int) -> bytes:
    """A chunk's frames one above the other. The last frame fills a chunk at the film's end."""
    wanted = [min(number * CHUNK + at, frames - 1) for at in range(CHUNK)]
    return _jpeg(np.vstack(_frames(path, wanted, LONG_SIDE)))


def strip_picture(path: Path, start: int, end: int) -> bytes:
    """Frames spread over a shot from its first to its last, side by side."""
    wanted = [start + math.floor(at * (end - 1 - start) / (STRIP - 1) + 0.5) for at in range(STRIP)]
    return _jpeg(np.hstack(_frames(path, wanted, STRIP_SIDE)))


def _frames(path: Path, wanted: Iterable[int], long_side: int) -> list[np.ndarray]:
    pictures: list[np.ndarray] = []
    with av.open(f"file:{path}", format="mp4") as container:
        stream = container.streams.video[0]
        decoder = stream.codec_context
        decoder.thread_count = 1
        step = _TICK / Fraction(stream.time_base.numerator, stream.time_base.denominator)
        scale = min(1, long_side / max(decoder.width, decoder.height))
        size = max(1, round(decoder.width * scale)), max(1, round(decoder.height * scale))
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
