"""SMPTE timecodes and clock times.

A timecode names a frame by counting at the whole rate nearest the true one (30 for 29.97).
Drop-frame counting, written with a semicolon, skips names so as to keep up with the clock.
Functions here raise ValueError with a cause, for the caller to place in its file.
"""

import re
from fractions import Fraction

_TIMECODE = re.compile(r"(\d{1,2})[:;](\d\d)[:;](\d\d)[:;](\d{2,3})")
_SAME_RATE = 1 / 4000  # a quarter of the way from 24 to 23.976
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,4}):(\d\d?)(?:[.,](\d{1,9}))?")


def is_timecode(text: str) -> bool:
    return _TIMECODE.fullmatch(text) is not None


def is_drop_frame(timecode: str | None) -> bool:
    return timecode is not None and ";" in timecode


def can_drop(rate: Fraction) -> bool:
    """Whether drop-frame counting exists at this rate: 29.97 and its multiples."""
    return round(rate) % 30 == 0 and abs(rate * 1001 / 1000 - round(rate)) < 0.005


def standard_rate(rate: Fraction) -> Fraction | None:
    """The whole or NTSC rate that this one is, or is a rounding of, as 23.98 is of 24000/1001."""
    base = max(round(rate * 1001 / 1000), 1)
    fits = (Fraction(base), Fraction(base * 1000, 1001))
    return next((fit for fit in fits if abs(rate / fit - 1) < _SAME_RATE), None)


def frames_in_day(rate: Fraction, *, drop: bool = False) -> int:
    base, skipped = _counting(rate, drop)
    return 144 * (600 * base - 9 * skipped)


def timecode_to_frames(timecode: str, rate: Fraction, *, drop: bool | None = None) -> int:
    """Frames since midnight. Unless `drop` says otherwise, a semicolon means drop-frame."""
    match = _TIMECODE.fullmatch(timecode)
    if not match:
        raise ValueError(f'"{timecode}" is not a timecode like 01:00:10:12')
    hours, minutes, seconds, frames = map(int, match.groups())
    base, skipped = _counting(rate, is_drop_frame(timecode) if drop is None else drop)
    if hours > 23 or minutes > 59 or seconds > 59 or frames >= base:
        raise ValueError(f"there is no timecode {timecode} at {float(rate):.5g} frames a second")
    if seconds == 0 and minutes % 10 and frames < skipped:
        raise ValueError(f"drop-frame counting skips the timecode {timecode}")
    minutes += 60 * hours
    return (minutes * 60 + seconds) * base + frames - skipped * (minutes - minutes // 10)


def frames_to_timecode(frames: int, rate: Fraction, *, drop: bool = False) -> str:
    """The timecode of a frame counted from midnight. It wraps after 24 hours."""
    base, skipped = _counting(rate, drop)
    tens, rest = divmod(frames % frames_in_day(rate, drop=drop), 600 * base - 9 * skipped)
    rest += skipped * (max(rest - skipped, 0) // (60 * base - skipped))
    seconds, frame = divmod(tens * 600 * base + rest, base)
    mark = ";" if drop else ":"
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frame:02}"


def frames_since(origin: str, timecode: str, rate: Fraction) -> int:
    """Frames from one timecode on to another, across midnight too, counted as the origin is."""
    drop = is_drop_frame(origin)
    frames = timecode_to_frames(timecode, rate, drop=drop) - timecode_to_frames(origin, rate)
    return frames % frames_in_day(rate, drop=drop)


def clock_to_seconds(text: str) -> float:
    """Read MM:SS or HH:MM:SS, with any decimals after a point or a comma."""
    match = _CLOCK.fullmatch(text)
    if not match or int(match[3]) > 59 or (match[1] and int(match[2]) > 59):
        raise ValueError(f'"{text}" is not a time like 1:15.5 or 00:01:15.500')
    whole = int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3])
    return float(f"{whole}.{match[4] or 0}")


def seconds_to_clock(seconds: float) -> str:
    """Write HH:MM:SS.mmm."""
    whole, millis = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{millis:03}"


def _counting(rate: Fraction, drop: bool) -> tuple[int, int]:
    """Names in a second, and names skipped in each minute but the tenth."""
    if drop and not can_drop(rate):
        raise ValueError(f"there is no drop-frame timecode at {float(rate):.5g} frames a second")
    base = max(round(rate), 1)
    return base, base // 15 if drop else 0
