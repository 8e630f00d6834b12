"""Exactly one shot's frames: by seeking where that proves right, and else by counting."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import NamedTuple

import av

from filmgrammar.cores import allowed_cores
from filmgrammar.errors import InputError
from filmgrammar.exports.wording import Shot
from filmgrammar.video.container import open_video
from filmgrammar.video.probe import VideoInfo
from filmgrammar.video.reader import FrameReader

SAME_S = 2e-5  # a table keeps times to the microsecond
LEAD_S = 0.25  # an index may place a key frame by when it is decoded, which is before it is shown
INDEXED = ("mov", "matroska", "mxf")


class Timed(NamedTuple):
    time_s: float  # from the film's first picture
    frame: av.VideoFrame


class SeekError(Exception):
    """The frames that came after seeking are not those that the table counted."""


class Excerpts:
    """Of one film. Ask for its shots in order, and counting never has to start again."""

    def __init__(self, info: VideoInfo) -> None:
        self.info = info
        self._counted: Generator[tuple[int, float, av.VideoFrame], None, None] | None = None
        self._next = 0
        with closing(FrameReader(info).frames()) as frames:
            self.origin_s = next(frames)[2].time or 0.0  # the first picture, by the file's clock
        with open_video(info.path) as (container, stream):
            self.is_indexed = container.format.name.startswith(INDEXED)
            self.pixel_aspect = stream.sample_aspect_ratio or 1
            if container.format.name == "avi":  # its stamps are not those of showing
                self.origin_s = float((stream.start_time or 0) * stream.time_base)

    def sought(self, shot: Shot) -> Iterator[Timed]:
        """Raises SeekError, at the latest after the last frame, unless they are all there."""
        if not self.is_indexed:
            raise SeekError
        count, last_s, is_whole = 0, -1.0, True
        with open_video(self.info.path) as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.thread_count = allowed_cores()
            try:
                if shot.start_s > LEAD_S:
                    at_s = self.origin_s + shot.start_s - LEAD_S
                    container.seek(int(at_s / float(stream.time_base)), stream=stream)
                    is_whole = False  # until a key frame has come
                for frame in container.decode(stream):
                    if frame.time is None or frame.is_corrupt:
                        raise SeekError
                    time_s, is_whole = frame.time - self.origin_s, is_whole or frame.key_frame
                    if time_s >= shot.end_s - SAME_S:
                        break
                    if count or time_s >= shot.start_s - SAME_S:
                        is_late = not count and time_s > shot.start_s + SAME_S
                        if is_late or time_s <= last_s or not is_whole:
                            raise SeekError
                        count, last_s = count + 1, time_s
                        yield Timed(time_s, frame)
            except av.FFmpegError as error:
                raise SeekError from error
        if count != shot.end_frame - shot.start_frame:
            raise SeekError

    def counted(self, shot: Shot) -> Iterator[Timed]:
        if self._counted is None or shot.start_frame < self._next:
            self.close()
            self._counted = FrameReader(self.info).frames()
        for number, time_s, frame in self._counted:
            self._next = number + 1
            if number == shot.start_frame and abs(time_s - shot.start_s) > 0.5 / self.info.rate:
                break
            if number >= shot.start_frame:
                yield Timed(time_s, frame)
            if self._next == shot.end_frame:
                return
        raise InputError(
            f"{self.info.path}: has no frames {shot.start_frame} to {shot.end_frame} at "
            f"{shot.start_s:.3f} s, as shot {shot.shot} has it. Analyse the film again."
        )

    def close(self) -> None:
        if self._counted is not None:
            self._counted.close()
