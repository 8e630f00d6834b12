"""Following points through a shot: the evidence that the camera's path is fitted to.

The picture is divided into cells that hold one point each. A dim, blurred background thus
counts by its area, and is not outvoted by the many corners of a face or a caption.
"""

from collections.abc import Sequence

import cv2
import numpy as np

LONG_SIDE = 320
CELL = 20
FAINTEST_CORNER = 4e-4
ROUND_TRIP = 0.6  # pixels that a point may miss by when it is tracked forward and back


def track_points(pictures: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """Track through grey pictures. Lengths are in picture widths, from the centre.

    For each step and cell: `track_id` (-1 where there is nothing to track), `track_at`, and
    `track_shift` to the next picture (NaN where the point was lost).
    """
    factor = LONG_SIDE / max(pictures[0].shape)
    height, width = (max(CELL, round(side * factor)) for side in pictures[0].shape)
    grid = _Grid(width, height)
    steps = len(pictures) - 1
    ids = np.full((steps, grid.cells), -1, np.int32)
    at = np.zeros((steps, grid.cells, 2), np.float32)
    shift = np.full((steps, grid.cells, 2), np.nan, np.float32)

    before = _even_contrast(pictures[0], (width, height))
    points, names, issued = np.zeros((0, 2), np.float32), np.zeros(0, int), 0
    for step in range(steps):
        after = _even_contrast(pictures[step + 1], (width, height))
        fresh = grid.corners(before, without=grid.cell_of(points))
        points = np.vstack([points, fresh])
        names = np.append(names, issued + np.arange(len(fresh)))
        issued += len(fresh)
        cells, oldest = np.unique(grid.cell_of(points), return_index=True)
        order = np.argsort(oldest)
        cells, points, names = cells[order], points[oldest[order]], names[oldest[order]]
        ids[step, cells], at[step, cells] = names, points
        if len(points):
            moved, found = _follow(before, after, points)
            shift[step, cells[found]] = (moved - points)[found]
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
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    picture = cv2.GaussianBlur(small, (3, 3), 0.7)
    detail = picture - cv2.blur(picture, (17, 17))
    strength = cv2.blur(np.abs(detail), (25, 25)) + np.float32(2.5)
    return cv2.convertScaleAbs(np.maximum(detail / strength * 36 + 128, 0))


def _follow(
    before: np.ndarray, after: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    def lucas_kanade(a: np.ndarray, b: np.ndarray, start: np.ndarray) -> Sequence[np.ndarray]:
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02)
        return cv2.calcOpticalFlowPyrLK(
            a, b, start, start.copy(), winSize=(16, 16), maxLevel=3, criteria=stop
        )

    moved, forward, _ = lucas_kanade(before, after, points)
    back, backward, _ = lucas_kanade(after, before, moved)
    allowed = ROUND_TRIP + 0.05 * np.linalg.norm(moved - points, axis=1)
    close = np.linalg.norm(back - points, axis=1) < allowed
    return moved, close & (forward & backward).ravel().astype(bool)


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
        strength = cv2.cornerMinEigenVal(picture, 7)
        strength[:5] = strength[-5:] = strength[:, :5] = strength[:, -5:] = 0
        (x, y), (columns, rows) = self.origin, self.shape
        blocks = strength[y : y + rows * CELL, x : x + columns * CELL]
        blocks = blocks.reshape(rows, CELL, columns, CELL).swapaxes(1, 2).reshape(self.cells, -1)
        cells = np.setdiff1d(np.flatnonzero(blocks.max(axis=1) > FAINTEST_CORNER), without)
        best = blocks[cells].argmax(axis=1)
        found = [
            cells % columns * CELL + best % CELL + x,
            cells // columns * CELL + best // CELL + y,
        ]
        return np.column_stack(found).astype(np.float32)
