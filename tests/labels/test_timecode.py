from fractions import Fraction

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.timecode import (
    clock_to_seconds,
    frames_in_day,
    frames_to_timecode,
    seconds_to_clock,
    timecode_to_frames,
)

NTSC = Fraction(30000, 1001)
COUNTINGS = [(Fraction(r), False) for r in (24, 25, 50, "24000/1001", NTSC)]
COUNTINGS += [(NTSC, True), (2 * NTSC, True)]


@pytest.mark.parametrize(
    ("timecode", "frames"),
    [("00:00:59;29", 1799), ("00:01:00;02", 1800), ("00:10:00;00", 17982), ("01:00:00;00", 107892)],
)
def test_drop_frame(timecode, frames):
    assert timecode_to_frames(timecode, NTSC) == frames
    assert frames_to_timecode(frames, NTSC, drop=True) == timecode


@given(st.sampled_from(COUNTINGS), st.integers(0, 2_000_000))
def test_timecodes_agree_with_opentimelineio_and_read_back(counting, frames):
    rate, drop = counting
    timecode = frames_to_timecode(frames, rate, drop=drop)
    time = otio.opentime.RationalTime(frames, float(rate))
    assert timecode == otio.opentime.to_timecode(time, float(rate), drop)
    assert timecode_to_frames(timecode, rate) == frames
    assert frames_to_timecode(frames + frames_in_day(rate, drop=drop), rate, drop=drop) == timecode


@pytest.mark.parametrize(
    ("timecode", "rate"),
    [("00:01:00;00", NTSC), ("00:00:00:25", 25), ("00:00:01;00", 25), ("00:60:00:00", 25)],
)
def test_timecodes_that_do_not_exist(timecode, rate):
    with pytest.raises(ValueError, match="timecode"):
        timecode_to_frames(timecode, Fraction(rate))


@given(st.integers(0, 12 * 3_600_000))
def test_clock_times_read_back(millis):
    assert clock_to_seconds(seconds_to_clock(millis / 1000)) == millis / 1000
