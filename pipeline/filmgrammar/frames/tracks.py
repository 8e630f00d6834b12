"""Following points through a shot: the evidence that the camera's path is fitted to.

The picture is divided into cells that hold one point each. A dim, blurred background thus
counts by its area, and is not outvoted by the many corners of a face or a caption.
"""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from filmgrammar.video.size import scaled_size

LONG_SIDE = 320
CELL = 20
FAINTEST_CORNER = 3e-4
ROUND_TRIP = 0.6  # pixels that a point may miss by when it is tracked forward and back
NEAR_LEVELS, FAR_LEVELS = 0, 3  # of the pyramid
ENOUGH, WHIPPED = 0.9, 0.3  # shares of the points found, below which the search widens
SOFTENING = cv2.getGaussianKernel(3, 0.7, cv2.CV_32F)
STILL = np.zeros(2, np.float32)
UNLIKE = 22  # grey levels by which a point's patch may change in the near search
REFILL = 0.93  # new points are sought when this share of the last refill's are left,
REFILL_STEPS = 6  # and at least this often


def track_points(pictures: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """Track through grey pictures. Lengths are in picture widths, from the centre.

    For each step and cell: `track_id` (-1 where there is nothing to track), `track_at`, and
    `track_shift` to the next picture (NaN where the point was lost).
    """
    rows, columns = pictures[0].shape
    width, height = (max(CELL, side) for side in scaled_size(columns, rows, LONG_SIDE))
    grid = _Grid(width, height)
    steps = len(pictures) - 1
    ids = np.full((steps, grid.cells), -1, np.int32)
    at = np.zeros((steps, grid.cells, 2), np.float32)
    shift = np.full((steps, grid.cells, 2), np.nan, np.float32)

    before = _even_contrast(pictures[0], (width, height))
    points, names, issued = np.zeros((0, 2), np.float32), np.zeros(0, int), 0
    filled, expected = 0, STILL
    for step in range(steps):
        after = _even_contrast(pictures[step + 1], (width, height))
        if len(points) <= REFILL * filled or step % REFILL_STEPS == 0:
            fresh = grid.corners(before, without=grid.cell_of(points))
            points = np.vstack([points, fresh])
            names = np.append(names, issued + np.arange(len(fresh)))
            issued, filled = issued + len(fresh), len(points)
        cells, oldest = np.unique(grid.cell_of(points), return_index=True)
        order = np.argsort(oldest)
        cells, points, names = cells[order], points[oldest[order]], names[oldest[order]]
        ids[step, cells], at[step, cells] = names, points
        if len(points):
            moved, found = _follow(before, after, points, expected)
            shift[step, cells[found]] = shifts = (moved - points)[found]
            expected = np.median(shifts, axis=0) if found.mean() >= WHIPPED else STILL
            found &= ((moved >= 2) & (moved < (width - 2, height - 2))).all(axis=1)
            points, names = moved[found], names[found]
        before = after
    centre = np.array([width - 1, height - 1]) / 2
    return {
        "track_id": ids,
        "track_at": ((at - centre) / width).astype(np.float16),
        "track_shift": (shift / width).astype(np.float16),
    }


def _even_contrast(grey: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Detail at one strength everywhere, so that fades, flicker and darkness matter little."""
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    detail: np.ndarray = cv2.sepFilter2D(small, cv2.CV_32F, SOFTENING, SOFTENING)
    detail -= cv2.blur(detail, (17, 17))
    strength: np.ndarray = cv2.blur(np.abs(detail), (25, 25))
    strength += 2.5
    return cv2.addWeighted(detail / strength, 36, detail, 0, 128, dtype=cv2.CV_8U)


def _follow(
    before: np.ndarray, after: np.ndarray, points: np.ndarray, expected: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where the points went, and which were found. Each wider search is only for the lost ones."""
    moved, found = _search(before, after, points, expected, NEAR_LEVELS)
    if found.mean() < ENOUGH:
        lost = ~found
        moved[lost], found[lost] = _search(before, after, points[lost], STILL, FAR_LEVELS)
    if found.mean() < WHIPPED:
        lost, leap = ~found, _leap(before, after)
        moved[lost], found[lost] = _search(before, after, points[lost], leap, NEAR_LEVELS)
    return moved, found


def _search(
    before: np.ndarray, after: np.ndarray, points: np.ndarray, expected: np.ndarray, levels: int
) -> tuple[np.ndarray, np.ndarray]:
    """Lucas-Kanade, there and back."""
    track = partial(
        cv2.calcOpticalFlowPyrLK,
        winSize=(16, 16),
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    moved, forward, unlike = track(before, after, points, points + expected)
    back, backward, _ = track(after, before, moved, moved - expected)
    allowed = ROUND_TRIP + 0.05 * np.linalg.norm(moved - points, axis=1)
    close = np.linalg.norm(back - points, axis=1) < allowed
    if levels == NEAR_LEVELS:  # a narrow search can settle on something else, both ways
        close &= unlike.ravel() < UNLIKE
    return moved, close & np.logical_and(forward, backward).ravel()


def _leap(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The shift of the whole picture, however far, as in a whip pan."""
    halves = [cv2.pyrDown(picture).astype(np.float32) - 128 for picture in (before, after)]
    return 2 * np.array(cv2.phaseCorrelate(halves[0], halves[1])[0], np.float32)


class _Grid:
    def __init__(self, width: int, height: int) -> None:
        self.shape = np.array([width // CELL, height // CELL])
        self.origin = np.array([width % CELL, height % CELL]) // 2
        self.cells = int(self.shape.prod())

    def cell_of(self, points: np.ndarray) -> np.ndarray:
        column, row = np.clip((points - self.origin) // CELL, 0, self.shape - 1).astype(int).T
        return row * self.shape[0] + column

    def corners(self, picture: np.ndarray, without: np.ndarray) -> np.ndarray:
        """The strongest corner of each cell that has one, but for the cells in `without`."""
        half = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        strength = cv2.cornerMinEigenVal(half, 3)
        strength[:3] = strength[-3:] = strength[:, :3] = strength[:, -3:] = 0
        (x, y), (columns, rows), cell = self.origin // 2, self.shape, CELL // 2
        blocks = strength[y : y + rows * cell, x : x + columns * cell]
        blocks = blocks.reshape(rows, cell, columns, cell).swapaxes(1, 2).reshape(self.cells, -1)
        is_wanted = blocks.max(axis=1) > FAINTEST_CORNER
        is_wanted[without] = False
        cells = np.flatnonzero(is_wanted)
        best = blocks[cells].argmax(axis=1)
        found = [cells % columns * cell + best % cell, cells // columns * cell + best // cell]
        return (2 * np.column_stack(found) + self.origin).astype(np.float32)
