from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.video.clock import Clock


def times_of(stamps, time_base=Fraction(1, 1000), rate=Fraction(25), spliced=False):
    clock = Clock(time_base, rate, spliced=spliced)
    starts = [clock.add(a, None, b) for a, b in zip(stamps, [*stamps[1:], None], strict=True)]
    assert starts == clock.times()[:-1].tolist()
    return clock.times()


@given(st.lists(st.none() | st.integers(-(10**7), 10**7), min_size=1), st.booleans())
def test_any_stamps_give_times_that_start_at_zero_and_go_forward(stamps, spliced):
    times = times_of(stamps, spliced=spliced)
    assert times[0] == 0
    assert (np.diff(times) > 0).all()


@given(st.integers(-(10**9), 10**9), st.lists(st.integers(1, 10**6), min_size=1))
def test_rising_stamps_are_kept_exactly(first, steps):
    ticks = np.cumsum([0, *steps]).tolist()
    times = times_of([first + tick for tick in ticks], Fraction(1001, 24000))
    assert times[:-1].tolist() == [float(Fraction(1001 * tick, 24000)) for tick in ticks]


@pytest.mark.parametrize(
    "stamps",
    [
        [None, None, None, None, None],
        [500, None, 580, 620, 660],
        [500, 540, 9000, 620, 660],
        [500, 540, -9000, 620, 660],
        [500, 540, 0, 40, 80],
        [500, 540, 99000, 99040, 99080],
    ],
)
def test_missing_stray_and_restarted_stamps(stamps):
    assert times_of(stamps, spliced=True) == pytest.approx(np.arange(6) / 25)
