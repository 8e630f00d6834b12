"""The one pass over a film's frames, which gives every frame its number and its time."""

import os
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags

from filmgrammar.errors import InputError
from filmgrammar.video.clock import Clock
from filmgrammar.video.container import open_video
from filmgrammar.video.limits import check_duration, check_size
from filmgrammar.video.probe import VideoInfo

MAX_THREADS = 8
HEADER_SLACK_S = 0.3


@dataclass(frozen=True)
class Timeline:
    times: np.ndarray  # each frame's start and then the film's end, in seconds
    warning: str | None = None  # what was damaged or missing


class FrameReader:
    """Decodes a film past any damage. `timeline` is known once `frames` has run out."""

    timeline: Timeline

    def __init__(self, info: VideoInfo, decoder_options: Mapping[str, str] | None = None) -> None:
        self.info = info
        self._options = dict(decoder_options or {})
        self._damaged = 0
        self._first_damaged = 0  # frame number
        self._broke_off = False
        self._reached_s = 0.0  # by any stream, on the file's own clock

    def frames(self) -> Generator[tuple[int, float, av.VideoFrame], None, None]:
        """Each frame's number, start in seconds and stored picture."""
        path = self.info.path
        with open_video(path) as (container, stream):
            self._clock = clock = Clock(
                Fraction(stream.time_base.numerator, stream.time_base.denominator),
                self.info.rate,
                spliced=bool(container.format.flags & Flags.ts_discont.value),
            )
            for frame in self._decode(container, stream):
                if frame.is_corrupt or frame.decode_error_flags:
                    self._note_damage()
                time_s = clock.add(frame.best_effort_timestamp, frame.duration)
                check_size(path, frame.width, frame.height)
                check_duration(path, time_s)
                yield len(clock) - 1, time_s, frame
            if not len(clock):
                raise InputError(f"{path}: none of its pictures can be decoded. Copy it again.")
            times = clock.times()
            self.timeline = Timeline(times, self._warning(container, stream, times))

    def _decode(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        decoder = stream.codec_context
        decoder.options = dict(self._options)
        decoder.thread_type = "AUTO"
        decoder.thread_count = min(_cores() + 1, MAX_THREADS)
        for packet in self._packets(container, stream):
            try:
                yield from decoder.decode(packet)
            except av.FFmpegError:
                self._note_damage()

    def _packets(
        self, container: InputContainer, stream: av.VideoStream
    ) -> Iterator[av.Packet | None]:
        try:
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None:
                    end_s = (stamp + (packet.duration or 0)) * float(packet.time_base)
                    if packet.stream is not None and packet.stream.type != "data":
                        self._reached_s = max(self._reached_s, end_s)
                if packet.stream_index == stream.index and packet.size:
                    yield packet
        except av.FFmpegError:
            self._broke_off = True
        yield None  # asks the decoder for the frames that it still holds

    def _note_damage(self) -> None:
        if not len(self._clock):  # a recording may begin between two key frames
            return
        if not self._damaged:
            self._first_damaged = len(self._clock)
        self._damaged += 1

    def _warning(
        self, container: InputContainer, stream: av.VideoStream, times: np.ndarray
    ) -> str | None:
        notes = []
        if self._broke_off or self._ends_early(container, stream):
            announced = self.info.duration_s or 0
            whole = f" of the {announced:.2f} s announced" if announced > times[-1] else ""
            notes.append(
                f"the file ends early: only {times[-1]:.2f} s{whole} could be read "
                f"({len(times) - 1} frames)"
            )
        if self._damaged:
            notes.append(
                f"{self._damaged} damaged frame(s), the first near "
                f"{times[self._first_damaged]:.2f} s, were patched or skipped"
            )
        return "; ".join(notes) or None

    def _ends_early(self, container: InputContainer, stream: av.VideoStream) -> bool:
        if container.format.name.startswith("mov"):
            size = self.info.path.stat().st_size
            return any(entry.pos + entry.size > size for entry in stream.index_entries[-1:])
        if container.duration_estimation_method != "stream" or not container.duration:
            return False
        return self._reached_s < container.duration / av.time_base - HEADER_SLACK_S


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
