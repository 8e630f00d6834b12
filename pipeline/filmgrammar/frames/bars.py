"""Finding black bars, shot by shot, since trailers and compilations mix proportions."""

import numpy as np

BLACK = 32  # the brightest that a bar may be
MARGIN = 5  # how far above its own level a bar may stray
OVERLAY = 0.3  # the share of a bar's line that a subtitle or logo may light


class BarFinder:
    """Bars are even, come in pairs and end at a straight edge.

    A dark scene hides that edge, so a shot without one keeps the bars of the shot before, as
    long as those lines are black in it too. A night sky is thus never taken for a bar.
    """

    def __init__(self) -> None:
        self._known = [0, 0]

    def picture_area(self, mean_grey: np.ndarray) -> tuple[slice, slice]:
        """The rows and columns inside the bars, given the shot's average picture."""
        rows = self._inside(mean_grey, 0)
        return rows, self._inside(mean_grey[rows].T, 1)

    def _inside(self, grey: np.ndarray, axis: int) -> slice:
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
            self._known[axis] = bar + 1  # the line after a bar is a blend
        elif bar + 2 < self._known[axis] or bar < 2:
            self._known[axis] = 0
        return slice(self._known[axis], lines - self._known[axis])


def _dark_lines(lit: np.ndarray) -> int:
    bright = np.flatnonzero(lit > OVERLAY)
    return int(bright[0]) if len(bright) else len(lit)
