"""A stretch of a film's sound, placed by its timestamps and exactly as long as the pictures."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from filmgrammar.video.container import open_video

LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0", 4: "4.0", 5: "5.0", 6: "5.1", 8: "7.1"}
RATES = (32000, 44100, 48000)  # others become the last
BITS_PER_CHANNEL = 128_000
LEAD_S = 1.0  # a decoder needs a run-up, and sound is stored ahead of its pictures or behind them
IN_STEP_S = 0.005  # a stamp this near to the end of the last samples was only rounded


class SoundCopy:
    """One sound stream on its way into a clip, as AAC."""

    def __init__(
        self, film: Path, stream: av.AudioStream, clip: OutputContainer, span_s: tuple[float, float]
    ) -> None:
        context = stream.codec_context
        self._rate = context.sample_rate if context.sample_rate in RATES else RATES[-1]
        self._layout = av.AudioLayout(LAYOUTS.get(context.channels, "stereo"))
        self._clip, self._written = clip, 0
        self._out = clip.add_stream("aac", self._rate, layout=self._layout)
        self._out.codec_context.bit_rate = BITS_PER_CHANNEL * self._layout.nb_channels
        self._out.metadata.update({k: v for k, v in stream.metadata.items() if k == "language"})
        self._length = round((span_s[1] - span_s[0]) * self._rate)
        self._pieces = self._decoded(film, stream.index, span_s[0])

    def write_until(self, time_s: float) -> None:
        while self._written < min(time_s * self._rate, self._length):
            start, samples = next(self._pieces, (self._length, None))
            while self._written < min(start, self._length):
                gap = min(start - self._written, self._rate)
                self._write(np.zeros((self._layout.nb_channels, gap), np.float32))
            if samples is not None:
                self._write(samples[:, max(self._written - start, 0) :])

    def finish(self) -> None:
        self.write_until(np.inf)
        self._clip.mux(self._out.encode())

    def close(self) -> None:
        self._pieces.close()

    def _write(self, samples: np.ndarray) -> None:
        samples = np.ascontiguousarray(samples[:, : self._length - self._written])
        if samples.size:
            frame = av.AudioFrame.from_ndarray(samples, "fltp", self._layout)
            frame.sample_rate, frame.time_base = self._rate, Fraction(1, self._rate)
            frame.pts, self._written = self._written, self._written + frame.samples
            self._clip.mux(self._out.encode(frame))

    def _decoded(
        self, film: Path, index: int, start_s: float
    ) -> Generator[tuple[int, np.ndarray], None, None]:
        """Samples, and the place of their first in the clip."""
        kind, reached = None, -np.inf
        for frame in _frames(film, index, start_s):
            if kind != (kind := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("fltp", self._layout, self._rate)
            for piece in resampler.resample(frame):
                start = reached if piece.time is None else (piece.time - start_s) * self._rate
                start = reached if abs(start - reached) < IN_STEP_S * self._rate else start
                if np.isfinite(reached := start + piece.samples):
                    yield round(start), piece.to_ndarray()


def _frames(film: Path, index: int, start_s: float) -> Iterator[av.AudioFrame]:
    with open_video(film) as (container, pictures), suppress(av.FFmpegError):
        first_s = (pictures.start_time or 0) * float(pictures.time_base)
        if start_s - LEAD_S > first_s:
            with suppress(av.FFmpegError):  # it is then read from the start
                container.seek(int((start_s - LEAD_S) / float(pictures.time_base)), stream=pictures)
        for packet in container.demux(container.streams[index]):
            with suppress(av.FFmpegError):  # damage becomes silence
                yield from (f for f in packet.decode() if isinstance(f, av.AudioFrame))
