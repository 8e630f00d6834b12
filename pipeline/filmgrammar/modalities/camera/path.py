"""The camera's path, fitted to the background, and its direction and speed."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from filmgrammar.modalities.camera.fit import Motion, fit_motion
from filmgrammar.modalities.camera.points import Points, track_mean
from filmgrammar.modalities.camera.smoothing import smoothed

SMOOTH_S = 0.25  # quicker changes are jitter, not travel
EDGE = 0.5  # zoom counts by how far it moves the picture's left and right edges
DIRECTIONS = (("left", "right"), ("up", "down"), ("out", "in"))
AXES = {"pan": [0], "tilt": [1], "boom": [1], "push": [2], "pull": [2]}
SECOND_MOVE = (0.1, 0.5)  # it counts from this many widths, and this share of the main move


def background_weights(points: Points) -> np.ndarray:
    """How far each point is trusted to belong to the scene, and not to an actor."""
    return points.followed * (1.03 - points.subject) * (0.5 + points.outward)


def fit_background(points: Points) -> Motion:
    """A second fit distrusts the tracks that strayed from the first at any time."""
    weights = background_weights(points)
    first = fit_motion(points.at, points.shift, weights)
    loyalty = track_mean(points.ids, first.agreement, points.followed)
    return fit_motion(points.at, points.shift, weights * (0.15 + loyalty))


@dataclass(frozen=True)
class CameraPath:
    steps: np.ndarray  # (steps, 4): right and down in picture widths, zoom in, roll
    step_s: float

    @classmethod
    def of(cls, motion: Motion, step_s: float) -> "CameraPath":
        grow = np.log(1 + motion.grow + 1e-9)
        parts = [-motion.shift.real, -motion.shift.imag, grow.real, grow.imag]
        return cls(np.column_stack(parts), step_s)

    @cached_property
    def smooth(self) -> np.ndarray:
        return smoothed(self.steps, SMOOTH_S / self.step_s, cv2.BORDER_REFLECT)

    @cached_property
    def reach(self) -> np.ndarray:
        """The longest unbroken gain along each axis, backward and forward: (3, 2), in widths."""
        place = np.vstack([np.zeros(3), self.smooth[:, :3].cumsum(axis=0)]) * (1, 1, EDGE)
        gains = [(way - np.minimum.accumulate(way)).max(axis=0) for way in (-place, place)]
        return np.column_stack(gains)

    @property
    def speed(self) -> float:
        """The mean over the shot, in picture widths a second."""
        return float(np.linalg.norm(self.smooth[:, :3] * (1, 1, EDGE), axis=1).mean() / self.step_s)

    def direction(self, movement: str) -> str | None:
        """The way that the camera goes, along the axis that `movement` implies."""
        if movement in ("static", "shake"):
            return None
        if movement in ("push", "pull"):
            return "in" if movement == "push" else "out"
        axis = max(AXES.get(movement, range(3)), key=lambda axis: self.reach[axis].max())
        return DIRECTIONS[axis][self.reach[axis].argmax()] if self.reach[axis].any() else None

    def is_mixed(self, movement: str) -> bool:
        """Whether a sizeable second move goes along another axis, or back along the same."""
        if movement in ("static", "shake", "follow"):
            return False
        second, main = np.sort(self.reach.ravel())[-2:]
        return bool(second >= max(SECOND_MOVE[0], SECOND_MOVE[1] * main))
