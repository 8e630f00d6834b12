"""What a file holds, learnt from its header and its first picture."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from filmgrammar.errors import InputError
from filmgrammar.video.container import open_video
from filmgrammar.video.discover import STILL_SUFFIXES
from filmgrammar.video.limits import MAX_DURATION_S, check_duration, check_size
from filmgrammar.video.still import STILL_RATE, read_still

SKIM_FROM_PIXELS = 600_000  # 720p, even when cropped to a wide screen


@dataclass(frozen=True)
class Orientation:
    """What turns a stored picture upright, in this order."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False


@dataclass(frozen=True)
class VideoInfo:
    path: Path
    width: int  # as displayed: upright, with square pixels
    height: int
    rate: Fraction
    start_timecode: str | None = None
    duration_s: float | None = None  # the header's word, which may be wrong
    is_still: bool = False
    orientation: Orientation = Orientation()
    stored_size: tuple[int, int] = (0, 0)  # of the first picture
    skimmable: bool = False  # frames can be left undecoded and still be counted, and it pays


def probe(path: Path) -> VideoInfo:
    """Describe a film or a still picture, or raise InputError if it can't be read."""
    if path.suffix.lower() in STILL_SUFFIXES:
        height, width = read_still(path).shape[:2]
        return VideoInfo(path, width, height, STILL_RATE, None, float(1 / STILL_RATE), True)
    with open_video(path) as (container, stream):
        check_size(path, stream.codec_context.width, stream.codec_context.height)
        frame = _first_frame(path, container, stream)
        check_size(path, frame.width, frame.height)
        _check_colours(path, frame)
        duration_s = _duration_s(container, stream)
        if duration_s and duration_s > MAX_DURATION_S:
            _check_really_too_long(path, container, stream)
            duration_s = None
        width = max(1, round(frame.width * float(stream.sample_aspect_ratio or 1)))
        orientation = _orientation(frame)
        size = (frame.height, width) if orientation.transpose else (width, frame.height)
        rate = stream.guessed_rate or stream.average_rate or STILL_RATE
        tags = [stream.metadata, container.metadata, *(s.metadata for s in container.streams)]
        timecodes = (text for tag in tags for key, text in tag.items() if key.lower() == "timecode")
        return VideoInfo(
            path,
            *size,
            Fraction(rate.numerator, rate.denominator),
            next(timecodes, None),
            duration_s,
            orientation=orientation,
            stored_size=(frame.width, frame.height),
            skimmable=_skimmable(container, stream, frame),
        )


def _first_frame(path: Path, container: InputContainer, stream: av.VideoStream) -> av.VideoFrame:
    stream.codec_context.thread_count = 1
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    return frame
    raise InputError(f"{path}: none of its pictures can be decoded. Copy or export it again.")


def _check_colours(path: Path, frame: av.VideoFrame) -> None:
    try:
        frame.reformat(16, 16, "rgb24", interpolation="POINT", threads=1)
    except (av.FFmpegError, OSError) as error:
        raise InputError(
            f"{path}: its colour space can't be converted to RGB. Export it as BT.709 or BT.2020."
        ) from error


def _skimmable(container: InputContainer, stream: av.VideoStream, frame: av.VideoFrame) -> bool:
    """These hold one frame in each packet, stamped with its time, and can be sought exactly."""
    return (
        container.format.name.startswith(("mov", "matroska"))
        and stream.codec_context.name in ("h264", "hevc")
        and not frame.interlaced_frame
        and frame.width * frame.height >= SKIM_FROM_PIXELS
    )


def _duration_s(container: InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration:
        return stream.duration * float(stream.time_base)
    return container.duration / av.time_base if container.duration else None


def _check_really_too_long(path: Path, container: InputContainer, stream: av.VideoStream) -> None:
    """Headers lie, so look for a picture past the limit before refusing the film."""
    start, tick_s = stream.start_time or 0, float(stream.time_base)
    with suppress(av.FFmpegError):
        container.seek(start + int(MAX_DURATION_S / tick_s), stream=stream)
        for packet in container.demux(stream):
            if packet.pts is not None:
                check_duration(path, (packet.pts + (packet.duration or 0) - start) * tick_s)


def _orientation(frame: av.VideoFrame) -> Orientation:
    """The display matrix sends (x, y) to (a x + c y, b x + d y)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)
