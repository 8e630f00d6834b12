"""The one pass over a film's frames, which gives every frame its number and its time."""

from array import array
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby, pairwise

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags

from filmgrammar.errors import InputError
from filmgrammar.video.clock import Clock
from filmgrammar.video.container import open_video
from filmgrammar.video.damage import Damage
from filmgrammar.video.decoder import Decoder
from filmgrammar.video.ledger import Ledger
from filmgrammar.video.limits import check_duration, check_size
from filmgrammar.video.probe import VideoInfo


@dataclass(frozen=True)
class Timeline:
    times: np.ndarray  # each frame's start and then the film's end, in seconds
    warning: str | None = None  # what was damaged or missing


class FrameReader:
    """Reads a film once. `timeline` is known when `frames` has run out.

    `rough` saves the work that only shows at full size. Where `info.skimmable`, `skim` does too,
    and leaves out the frames that no other is built from. Neither changes a frame's number or time.
    `careful` is for a damaged film: one thread, since FFmpeg patches by how many there are.
    """

    timeline: Timeline

    def __init__(
        self, info: VideoInfo, *, rough: bool = False, skim: bool = False, careful: bool = False
    ) -> None:
        self.info, self._skim = info, skim and info.skimmable
        self._rough, self._careful = rough or self._skim, careful
        self.damage = Damage(info)
        self._stamps = array("q")
        self._key_frames = [0]

    @property
    def counted(self) -> int:
        """The frames so far, decoded or not."""
        return len(self._stamps)

    def time_of(self, number: int) -> float:
        return self._clock.start_s(number)

    def frames(self) -> Generator[tuple[int, float, av.VideoFrame], None, None]:
        """Each frame's number, start in seconds and stored picture."""
        path, ledger, shown = self.info.path, Ledger(), None
        with open_video(path) as (container, stream):
            clock = self._clock = Clock(
                Fraction(stream.time_base.numerator, stream.time_base.denominator),
                self.info.rate,
                spliced=bool(container.format.flags & Flags.ts_discont.value),
            )
            # AVI stamps frames in the order of decoding, not of showing.
            field = "dts" if container.format.name == "avi" else "best_effort_timestamp"
            for frame, following in pairwise(
                chain(self._decode(container, stream, ledger), [None])
            ):
                assert frame is not None
                for stamp, duration in ledger.passed_over(frame.pts):
                    time_s = clock.add(stamp, duration)
                    self._stamps.append(stamp)
                    if shown and not self._skim:  # lost, but counted as it is in skimming
                        self.damage.note(len(clock) - 1)
                        yield len(clock) - 1, time_s, shown
                if frame.is_corrupt or frame.decode_error_flags:
                    self.damage.note(len(clock))
                if frame.key_frame:
                    self._key_frames.append(len(clock))
                next_stamp = getattr(following, field, None)
                time_s = clock.add(getattr(frame, field), frame.duration, next_stamp)
                self._stamps.append(frame.pts or 0)
                check_size(path, frame.width, frame.height)
                check_duration(path, time_s)
                yield len(clock) - 1, time_s, (shown := frame)
            if shown is None:
                raise InputError(f"{path}: none of its pictures can be decoded. Copy it again.")
            times = clock.times()
            self.timeline = Timeline(times, self.damage.warning(times, shown.pts))

    def revisit(self, numbers: Iterable[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """After skimming, decode just these frames, each from the key frame before it."""
        with open_video(self.info.path) as (container, stream):
            decoder = Decoder(stream, rough=self._rough, skim=True, careful=self._careful)
            for key, group in groupby(sorted(numbers), lambda n: bisect_right(self._key_frames, n)):
                wanted = {self._stamps[number]: number for number in group}
                last = max(wanted)
                with suppress(av.FFmpegError):
                    container.seek(self._stamps[self._key_frames[key - 1]], stream=stream)
                    plan = ((p, p.pts not in wanted) for p in container.demux(stream) if p.size)
                    for frame in decoder.some_frames(plan):
                        if frame.pts in wanted:
                            yield wanted[frame.pts], frame
                        if (frame.pts or 0) >= last:
                            break

    def _decode(
        self, container: InputContainer, stream: av.VideoStream, ledger: Ledger
    ) -> Iterator[av.VideoFrame]:
        packets = self.damage.packets(container, stream)
        plan = ledger.entered(packets) if self.info.skimmable else ((p, False) for p in packets)
        decoder = Decoder(stream, rough=self._rough, skim=self._skim, careful=self._careful)
        return decoder.all_frames(self.info.path, plan, lambda: self.damage.note(len(self._stamps)))
