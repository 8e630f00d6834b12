"""A scene of flat layers, a camera path through it, and the pictures and flow that result.

World axes: x right, y down, z away from the camera.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np


@dataclass(frozen=True)
class CameraPath:
    position: np.ndarray  # (frames, 3)
    angles: np.ndarray  # (frames, 3): turn right, turn down and roll, in radians
    focal: np.ndarray  # (frames,), in frame widths

    def projection(self, index: int, size: tuple[int, int]) -> np.ndarray:
        """The matrix from an offset to the camera, in world axes, to homogeneous pixels."""
        width, height = size
        right, down, roll = self.angles[index]
        turn = np.eye(3)
        for axis in ((0, 0, roll), (down, 0, 0), (0, -right, 0)):
            turn = turn @ cv2.Rodrigues(np.array(axis, dtype=float))[0]
        focal = self.focal[index] * width
        lens = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        return lens @ turn


@dataclass(frozen=True)
class Layer:
    """A picture on a plane. An RGB picture is mirrored without end; an RGBA one is cut out."""

    picture: np.ndarray
    corner: np.ndarray  # (frames, 3): where its first pixel is
    across: np.ndarray  # (frames, 3): one pixel to the right
    down: np.ndarray  # (frames, 3): one pixel down


@dataclass(frozen=True)
class Take:
    """One rendered shot. Layers are ordered from far to near."""

    layers: list[Layer]
    camera: CameraPath
    size: tuple[int, int]  # width, height
    rate: float
    movement: str
    scale: str | None

    def __len__(self) -> int:
        return len(self.camera.focal)

    def frame(self, index: int) -> np.ndarray:
        """The picture as uint8 RGB."""
        canvas = np.zeros((*self.size[::-1], 3), np.uint8)
        for layer in self.layers:
            seen = self._seen(layer, index)
            if seen.shape[2] == 3:
                canvas = seen
                continue
            x, y, width, height = cv2.boundingRect(cv2.extractChannel(seen, 3))
            if width:
                box = np.s_[y : y + height, x : x + width]
                cover = seen[box][..., 3] * np.float32(1 / 255)
                colour = cv2.cvtColor(seen[box], cv2.COLOR_RGBA2RGB)
                canvas[box] = cv2.blendLinear(colour, canvas[box], cover, 1 - cover)
        return canvas

    def flow(self, first: int, second: int) -> np.ndarray:
        """Where each pixel of frame `first` has gone by frame `second`: (H, W, 2), in pixels."""
        target = self._pixels.copy()
        for layer in self.layers:
            motion = self._homography(layer, second) @ np.linalg.inv(self._homography(layer, first))
            moved = cv2.perspectiveTransform(self._pixels, motion)
            if layer.picture.shape[2] == 3:
                target = moved
            else:
                np.copyto(target, moved, where=self._seen(layer, first)[..., 3:] > 127)
        return target - self._pixels

    @cached_property
    def _pixels(self) -> np.ndarray:
        return np.dstack(np.meshgrid(*map(np.arange, self.size))).astype(np.float32)

    def _homography(self, layer: Layer, index: int) -> np.ndarray:
        offset = layer.corner[index] - self.camera.position[index]
        plane = np.column_stack([layer.across[index], layer.down[index], offset])
        return self.camera.projection(index, self.size) @ plane

    def _seen(self, layer: Layer, index: int) -> np.ndarray:
        homography = self._homography(layer, index)
        if layer.picture.shape[2] == 3:
            return cv2.warpPerspective(
                layer.picture, homography, self.size, borderMode=cv2.BORDER_REFLECT_101
            )
        seen = cv2.warpPerspective(layer.picture, homography, self.size)
        height, width = layer.picture.shape[:2]
        depths = homography[2] @ [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]]
        if depths.min() <= 0:  # a homography also draws what lies behind the camera
            a, b, c = np.linalg.inv(homography)[2]
            seen[a * self._pixels[..., 0] + b * self._pixels[..., 1] + c <= 0] = 0
        return seen
