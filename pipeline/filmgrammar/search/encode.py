"""Writing one shot as an MP4 file: upright, with its own times, colours and sound."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.frame import PictureType

from filmgrammar.cores import allowed_cores
from filmgrammar.exports.wording import Shot
from filmgrammar.progress import say
from filmgrammar.search.excerpt import Excerpts, Timed
from filmgrammar.search.sound import SoundCopy
from filmgrammar.timecode import frames_to_timecode, is_drop_frame, timecode_to_frames
from filmgrammar.video.container import open_video
from filmgrammar.video.filters import Filters
from filmgrammar.video.probe import Orientation
from filmgrammar.video.tonemap import HDR_TRANSFERS

# With B-frames, an MP4 of variable rate would end at another time than its last frame does.
QUALITY = {"crf": "16", "preset": "veryfast", "bf": "0"}
ROUNDING_S = 0.0011  # some formats keep times to the millisecond
MIN_TICKS = 30_000  # in a second


def encode_clip(path: Path, film: Excerpts, shot: Shot, frames: Iterator[Timed]) -> None:
    first = next(frames)
    info, length_s = film.info, shot.end_s - shot.start_s
    start_s = film.origin_s + shot.start_s
    if first.frame.time is not None and abs(first.frame.time - start_s) > 1:
        start_s = first.frame.time
        say(f"warning: {info.path}: its clock restarts, so check the sound of shot {shot.shot}.")
    flags = {"fflags": "+bitexact", "movflags": "+faststart", "movie_timescale": "48000"}
    with av.open(f"file:{path}", "w", "mp4", container_options=flags) as clip, ExitStack() as stack:
        pictures = _Pictures(clip, film, first.frame)
        if timecode := _timecode(shot, info.rate):
            clip.metadata["timecode"] = timecode
        with open_video(info.path) as (container, _):
            span_s = start_s, start_s + length_s
            sounds = [
                stack.enter_context(closing(SoundCopy(info.path, stream, clip, span_s)))
                for stream in container.streams.audio
                if stream.codec_context and stream.codec_context.channels
            ]
        for this, following in pairwise(chain([first], frames, [None])):
            assert this is not None
            until_s = following.time_s - first.time_s if following else length_s
            pictures.write(this.frame, until_s)
            for sound in sounds:
                sound.write_until(until_s)
        pictures.finish()
        for sound in sounds:
            sound.finish()


class _Pictures:
    def __init__(self, clip: OutputContainer, film: Excerpts, first: av.VideoFrame) -> None:
        self._clip, self._rate = clip, film.info.rate
        rate, turn = film.info.rate, film.info.orientation
        self._ticks = rate.numerator * -(-MIN_TICKS // rate.numerator)
        is_hdr = first.color_trc in HDR_TRANSFERS
        pixels = "yuv444p" if first.width % 2 or first.height % 2 else "yuv420p"
        pixels += "10le" if is_hdr else ""
        self._converted = _upright(first, turn, pixels)
        self._at = 0
        self._lengths: dict[int | None, int] = {}

        options = dict(QUALITY)
        if first.interlaced_frame and not turn.transpose:
            options["flags"] = "+ildct+ilme"
        self._out = clip.add_stream("libx264", rate, options)
        encoder, shown = self._out.codec_context, self._converted(first)
        encoder.width, encoder.height, encoder.pix_fmt = shown.width, shown.height, pixels
        aspect = Fraction(str(film.pixel_aspect))
        encoder.sample_aspect_ratio = 1 / aspect if turn.transpose else aspect
        encoder.time_base = self._out.time_base = Fraction(1, self._ticks)
        encoder.thread_type, encoder.thread_count = "FRAME", allowed_cores()
        for name in ("color_primaries", "color_trc", "colorspace", "color_range"):
            setattr(encoder, name, getattr(shown, name))

    def write(self, frame: av.VideoFrame, until_s: float) -> None:
        """Show the frame until this time in the clip."""
        on_grid = round(until_s * self._rate) / self._rate
        end = round((on_grid if abs(until_s - on_grid) < ROUNDING_S else until_s) * self._ticks)
        frame = self._converted(frame)
        frame.pts, frame.time_base = self._at, Fraction(1, self._ticks)
        frame.pict_type = PictureType.NONE
        self._lengths[self._at] = max(end - self._at, 1)
        self._at += self._lengths[self._at]
        self._mux(self._out.encode(frame))

    def finish(self) -> None:
        self._mux(self._out.encode())

    def _mux(self, packets: list[av.Packet]) -> None:
        for packet in packets:
            packet.duration = self._lengths.pop(packet.pts)
            self._clip.mux(packet)


def _upright(first: av.VideoFrame, turn: Orientation, pixels: str) -> Filters:
    """Every frame gets the first one's size, and this pixel format."""
    matrix = ":out_color_matrix=bt709" if first.format.is_rgb or first.format.has_palette else ""
    return Filters(
        ("scale", f"{first.width}:{first.height}:out_range=tv:interl=-1{matrix}"),
        ("format", pixels),
        *[("transpose", "cclock_flip")] * turn.transpose,
        *[("hflip", None)] * turn.flip_x,
        *[("vflip", None)] * turn.flip_y,
        ("sidedata", "mode=delete:type=DISPLAYMATRIX"),
    )


def _timecode(shot: Shot, rate: Fraction) -> str | None:
    with suppress(ValueError):
        if start := shot.start_timecode:
            frame = timecode_to_frames(start, rate) + round(shot.start_s * rate)
            return frames_to_timecode(frame, rate, drop=is_drop_frame(start))
    return None
