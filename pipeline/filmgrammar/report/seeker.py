"""Reaching a few frames of a film by their times, with as little decoding as can be."""

from collections import deque
from collections.abc import Iterator

import av
from av.container import InputContainer

from filmgrammar.video.clock import SPLICE_S

INDEXED = ("mov", "matroska", "mxf", "avi")  # other formats are read through, but not decoded
STEPS_BACK_S = (0, 1, 10, 100)
SAME_S = 1e-4


class Lost(Exception):
    """The file's timestamps don't lead to the frame. Only counting frames from the start can."""


class Seeker:
    """Goes forward through a film. Times count from its first picture, as in a shot table."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream, self._context = container, stream, stream.codec_context
        self._context.thread_count = 1
        self._context.options = {"skip_loop_filter": "all"}
        self._indexed = container.format.name.startswith(INDEXED)
        self._by_dts = container.format.name == "avi"  # which stamps in the order of decoding
        self._tick_s = float(stream.time_base)
        self.origin_s = 0.0  # the first picture's time on the file's own clock
        self._packets = self._demux()
        self._queue: deque[av.Packet] = deque()  # read, and not yet decoded
        self._ready: deque[av.VideoFrame] = deque()  # decoded, and not yet looked at
        self._key_s = self._read_s = self._longest_run_s = self._at_s = 0.0
        self._ended = False
        self._frame = self._next_frame(-float("inf"))
        if self._frame is None:
            raise Lost
        self.origin_s = self._frame_s(self._frame)
        self._key_s = self._read_s = self._longest_run_s = 0.0

    def frame(self, first_s: float, best_s: float, last_s: float, reach_s: float) -> av.VideoFrame:
        """A frame from `first_s` to `last_s`: the one at `best_s`, if that lies within `reach_s`
        of a key frame or of the last frame given, and else the nearest that does."""
        self._read_to(best_s)
        if self._at_s + reach_s < first_s:
            self._read_to(last_s)
        goal_s = max(first_s, min(best_s, self._at_s + reach_s)) - SAME_S
        while self._frame is None or self._at_s < goal_s:
            following = self._next_frame(goal_s)
            if following is None:
                if self._frame is None or self._at_s + self._length_s(self._frame) < goal_s:
                    raise Lost  # the film ends before the shot does
                break
            if self._frame_s(following) > last_s:  # as at a variable rate: keep the one before
                self._ready.appendleft(following)
                break
            self._frame, self._at_s = following, self._frame_s(following)
        if self._frame is None or not first_s - SAME_S <= self._at_s <= last_s:
            raise Lost
        return self._frame

    def _read_to(self, time_s: float) -> None:
        """Queue the packets up to this time, and drop those ahead of its key frame."""
        if self._indexed and time_s - self._read_s > self._longest_run_s + 1:
            self._seek(time_s)
        while self._read_s <= time_s and self._read():
            if self._queue[-1].is_keyframe:
                self._skip_to_key_frame(time_s)
        self._skip_to_key_frame(time_s)

    def _skip_to_key_frame(self, time_s: float) -> None:
        starts = [p.is_keyframe and self._packet_s(p) <= time_s for p in self._queue]
        if any(starts) and (dropped := len(starts) - 1 - starts[::-1].index(True)):
            for _ in range(dropped):
                self._queue.popleft()
            self._restart()

    def _seek(self, time_s: float) -> None:
        for back_s in STEPS_BACK_S:
            stamp = (self.origin_s + max(0, time_s - back_s)) / self._tick_s
            self._container.seek(round(stamp), stream=self._stream)
            self._packets, self._queue = self._demux(), deque()
            if self._read() and self._queue[0].is_keyframe and self._key_s <= time_s:
                return self._restart()
        raise Lost

    def _restart(self) -> None:
        self._context.flush_buffers()
        self._ready.clear()
        self._frame, self._at_s, self._ended = None, self._packet_s(self._queue[0]), False

    def _read(self) -> bool:
        if (packet := next(self._packets, None)) is None:
            return False
        self._queue.append(packet)
        self._read_s = self._packet_s(packet)
        if packet.is_keyframe:
            self._key_s = self._read_s
        self._longest_run_s = max(self._longest_run_s, self._read_s - self._key_s)
        return True

    def _demux(self) -> Iterator[av.Packet]:
        last = None
        for packet in self._container.demux(self._stream):
            if not packet.size:
                continue
            if packet.dts is not None and not self._indexed:
                if last is not None and not 0 <= (packet.dts - last) * self._tick_s <= SPLICE_S:
                    raise Lost
                last = packet.dts
            yield packet

    def _next_frame(self, goal_s: float) -> av.VideoFrame | None:
        """Frames before the goal that no other frame is built from are passed over."""
        while not self._ready and not self._ended:
            packet = self._queue.popleft() if self._queue or self._read() else None
            spare = packet is not None and not self._by_dts and self._packet_s(packet) < goal_s
            self._context.skip_frame = "NONREF" if spare else "DEFAULT"
            self._ready.extend(self._context.decode(packet))
            self._ended = packet is None
        return self._ready.popleft() if self._ready else None

    def _packet_s(self, packet: av.Packet) -> float:
        return self._seconds(packet.dts if self._by_dts or packet.pts is None else packet.pts)

    def _frame_s(self, frame: av.VideoFrame) -> float:
        return self._seconds(frame.dts if self._by_dts else frame.pts)

    def _length_s(self, frame: av.VideoFrame) -> float:
        return (frame.duration or 0) * self._tick_s

    def _seconds(self, stamp: int | None) -> float:
        if stamp is None:
            raise Lost
        return stamp * self._tick_s - self.origin_s
