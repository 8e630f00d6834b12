"""Shrinking the commonest kind of frame by halving its planes, which OpenCV does fastest."""

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane

FORMATS = ("yuv420p", "yuvj420p")


def can_shrink(frame: av.VideoFrame, width: int, height: int) -> bool:
    return frame.format.name in FORMATS and frame.width >= 2 * width and frame.height >= height


def shrunk(frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
    small = av.VideoFrame(width, height, frame.format.name)
    small.colorspace, small.color_range = frame.colorspace, frame.color_range
    for source, target in zip(frame.planes, small.planes, strict=True):
        plane, size = _pixels(source), np.array([target.height, target.width])
        while (plane.shape >= 2 * size).all() and not any(side % 2 for side in plane.shape):
            plane = cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        _pixels(target)[:] = cv2.resize(plane, size[::-1].tolist(), interpolation=cv2.INTER_AREA)
    return small


def _pixels(plane: VideoPlane) -> np.ndarray:
    rows = np.frombuffer(plane, np.uint8, plane.height * plane.line_size)  # type: ignore[call-overload]
    return rows.reshape(plane.height, -1)[:, : plane.width]
