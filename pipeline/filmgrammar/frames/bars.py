"""Finding black bars, shot by shot, since trailers and compilations mix proportions."""

import numpy as np

BLACK = 32  # the brightest that a bar may be
MARGIN = 5  # how far above its own level a bar may stray
OVERLAY = 0.3  # the share of a bar's line that a subtitle or logo may light

Bars = tuple[int, int]  # rows at the top and at the bottom, and columns at each side
NO_BARS: Bars = (0, 0)


def find_bars(mean_grey: np.ndarray, before: Bars = NO_BARS) -> Bars:
    """Bars are even, come in pairs and end at a straight edge of the shot's average picture.

    A dark scene hides that edge, so a shot without one keeps the bars of the shot `before`, as
    long as those lines are black in it too. A night sky is thus never taken for a bar.
    """
    rows = _bar(mean_grey, before[0])
    return rows, _bar(inside(mean_grey, (rows, 0)).T, before[1])


def inside(picture: np.ndarray, bars: Bars) -> np.ndarray:
    rows, columns = bars
    return picture[rows : picture.shape[0] - rows, columns : picture.shape[1] - columns]


def _bar(grey: np.ndarray, before: int) -> int:
    lines = len(grey)
    level = max(np.median(grey[0]), np.median(grey[-1]))
    lit = (grey > level + MARGIN).mean(axis=1) if level <= BLACK else np.ones(lines)
    ends = (lit, lit[::-1])
    dark = [_dark_lines(end) for end in ends]
    bar = min(dark)
    sharp = any(
        run <= bar + 2 and run + 2 < lines and end[run + 1] - end[max(run - 2, 0)] > 0.45
        for end, run in zip(ends, dark, strict=True)
    )
    if bar >= 2 and sharp and bar < 0.38 * lines:
        return bar + 1  # the line after a bar is a blend
    return 0 if bar + 2 < before or bar < 2 else before


def _dark_lines(lit: np.ndarray) -> int:
    bright = np.flatnonzero(lit > OVERLAY)
    return int(bright[0]) if len(bright) else len(lit)
