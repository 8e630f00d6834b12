"""What an editing program must know of a film, from its rows of a table and its file's header."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import quote

from filmgrammar.errors import InputError
from filmgrammar.exports.limits import CannotHoldError
from filmgrammar.exports.wording import Shot
from filmgrammar.progress import say
from filmgrammar.timecode import (
    frames_to_timecode,
    is_drop_frame,
    standard_rate,
    timecode_to_frames,
)
from filmgrammar.video.discover import STILL_SUFFIXES

JITTER = 1 / 3  # of a frame: so far may a boundary lie from where a constant rate would put it
MOST_CUT_OFF = 16  # frames that a codec may store behind a later one


@dataclass(frozen=True)
class Header:
    size: tuple[int, int] = (1920, 1080)
    duration_s: float = 0
    sound: tuple[tuple[int, int], ...] = ()  # each stream's channels, and samples a second
    is_read: bool = False


class Source:
    def __init__(self, shots: Sequence[Shot]) -> None:
        first = shots[0]
        if first.rate is None or first.source is None:
            raise CannotHoldError(
                f"this format needs the rate and the source of {first.film}, which the table "
                "lacks. Keep those columns when you save it."
            )
        self.film: str = first.film
        self.path = source_path(first.source)
        self.is_still = self.path.suffix.lower() in STILL_SUFFIXES
        self.own_rate = own = Fraction(first.rate)
        standard = standard_rate(own)
        self.rate = standard or Fraction(max(round(own), 1))
        self.is_steady = _is_steady(shots, float(own))
        # Whether editing programs find a frame by its number, and not by its time.
        self.is_counted = self.is_steady and standard is not None and not self.is_still
        self.origin, self.drop = self._first_frame(first.start_timecode)
        self.header = _read_header(Path(first.source))
        self.end_s = self.seconds(max(shots, key=lambda shot: shot.end_s))[1]
        if self.header.duration_s > self.end_s + 1 / self.rate:
            self.end_s = round(self.header.duration_s * self.rate) / self.rate

    @property
    def channels(self) -> int:
        return sum(channels for channels, _ in self.header.sound)

    def seconds(self, shot: Shot) -> tuple[Fraction, Fraction]:
        """A shot's start and end, exactly."""
        if self.is_counted:
            return shot.start_frame / self.rate, round(shot.end_s * self.own_rate) / self.rate
        return Fraction(str(shot.start_s)), Fraction(str(shot.end_s))

    def frame_at(self, time_s: Fraction, rate: Fraction) -> int:
        """A boundary in a sequence of this rate. Going up, it shows no frame of the shot before."""
        return math.ceil(time_s * rate) if self.is_counted else round(time_s * rate)

    def timecode(self, frame: int = 0) -> str:
        return frames_to_timecode(self.origin + frame, self.rate, drop=self.drop)

    def _first_frame(self, timecode: str | None) -> tuple[int, bool]:
        """Drop-frame counting is the film's own choice, which its timecode shows by a semicolon."""
        try:
            return timecode_to_frames(timecode or "00:00:00:00", self.rate), is_drop_frame(timecode)
        except ValueError as cause:
            say(
                f"warning: {self.film} is counted from 00:00:00:00, since {cause}. "
                "`filmgrammar export --start-timecode` sets another start."
            )
            return 0, False


def _is_steady(shots: Sequence[Shot], per_s: float) -> bool:
    """An excerpt that was cut without encoding may lack a few frames just before its last."""
    marks = {(s.start_frame, s.start_s) for s in shots} | {(s.end_frame, s.end_s) for s in shots}
    *inner, last = (time_s * per_s - frame for frame, time_s in sorted(marks))
    cut_off = min(max(round(last), 0), MOST_CUT_OFF)
    return all(abs(late) < JITTER for late in (*inner, last - cut_off))


def source_path(source: str) -> PurePath:
    """A table may have been made on another system."""
    is_windows = re.match(r"[A-Za-z]:[\\/]|\\\\", source)
    return PureWindowsPath(source) if is_windows else Path(source).absolute()


def file_url(path: PurePath, host: str = "") -> str:
    text = quote(path.as_posix(), safe="/:")
    return f"file:{text}" if text.startswith("//") else f"file://{host}/{text.lstrip('/')}"


def warn_of_unread(sources: Sequence[Source]) -> None:
    if unread := [source.path for source in sources if not source.header.is_read]:
        more = f" and {len(unread) - 1} more" if len(unread) > 1 else ""
        say(
            f"warning: {unread[0]}{more} can't be read, and so goes into the list without sound. "
            "If it has moved, mend the table's source column."
        )


def _read_header(path: Path) -> Header:
    if not path.is_file():
        return Header()
    from filmgrammar.video.container import open_video
    from filmgrammar.video.probe import probe

    try:
        info, sound = probe(path), []
        if not info.is_still:
            with open_video(path) as (container, _):
                contexts = [stream.codec_context for stream in container.streams.audio]
                sound = [(c.channels, c.sample_rate) for c in contexts if c and c.channels]
    except InputError:
        return Header()
    return Header((info.width, info.height), info.duration_s or 0, tuple(sound), True)
