"""Running FFmpeg's decoder on all cores, past any damage."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av

from filmgrammar.cores import allowed_cores
from filmgrammar.video.container import open_video

MAX_THREADS = 16
MAX_HELD_FRAMES = MAX_THREADS + 16
IN_FLIGHT_PIXELS = 150_000_000  # every thread holds frames of its own

Plan = Iterable[tuple[av.Packet, bool]]  # packets, and whether each may be left undecoded


class Decoder:
    """`rough` saves the work that only shows at full size. `skim` leaves out what a plan allows."""

    def __init__(
        self, stream: av.VideoStream, *, rough: bool, skim: bool, careful: bool = False
    ) -> None:
        self._context, self._skim = stream.codec_context, skim
        self._options = {"skip_loop_filter": "all"} if rough else {}
        self._context.options = dict(self._options)
        self._context.thread_type = "AUTO"
        # More threads than cores, since a frame often waits for the one that it is built from.
        room = IN_FLIGHT_PIXELS // max(1, self._context.width * self._context.height)
        threads = max(1, min(2 * (allowed_cores() + skim), room, MAX_THREADS))
        self._context.thread_count = 1 if careful else threads

    def some_frames(self, plan: Plan) -> Iterator[av.VideoFrame]:
        """The frames of a stretch of packets. Raises FFmpegError at damage."""
        for packet, spare in plan:
            yield from self._decode(packet, spare)
        yield from self._decode(None, False)

    def all_frames(
        self, path: Path, plan: Plan, on_fault: Callable[[], None]
    ) -> Iterator[av.VideoFrame]:
        """Every frame that can be had from all of the film's packets."""
        keys, sent, last = [0], 0, None
        for sent, (packet, spare) in enumerate(plan):
            if packet.is_keyframe:
                keys = [*keys[-MAX_HELD_FRAMES:], sent]
            try:
                for frame in self._decode(packet, spare):
                    last = frame.pts
                    yield frame
            except av.FFmpegError:
                on_fault()
        try:
            yield from self._decode(None, False)
        except av.FFmpegError:
            on_fault()
            key = keys[max(0, bisect_right(keys, sent - MAX_HELD_FRAMES) - 1)]
            for frame in self._frames_by_one_thread(path, key):
                if frame.pts is not None and (last is None or frame.pts > last):
                    yield frame

    def _decode(self, packet: av.Packet | None, spare: bool) -> list[av.VideoFrame]:
        if self._skim:
            self._context.skip_frame = "NONREF" if spare else "DEFAULT"
        try:
            return self._context.decode(packet)
        except MemoryError as error:  # PyAV's is an FFmpegError too, which would pass for damage
            raise MemoryError("decoding") from error

    def _frames_by_one_thread(self, path: Path, first_packet: int) -> Iterator[av.VideoFrame]:
        """At a fault among the last packets, PyAV drops the good frames that threads held."""
        with open_video(path) as (container, stream), suppress(av.FFmpegError):
            context = stream.codec_context
            context.options, context.thread_count = dict(self._options), 1
            packets = (packet for packet in container.demux(stream) if packet.size)
            for packet in chain(islice(packets, first_packet, None), [None]):
                with suppress(av.FFmpegError):
                    yield from context.decode(packet)
