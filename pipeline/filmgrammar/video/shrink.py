"""Shrinking the commonest kind of frame by halving it, which OpenCV does fastest."""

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
    (luma, *colours), (small_luma, *small_colours) = frame.planes, small.planes
    plane = _pixels(luma)
    while all(
        n >= 2 * to and n % 2 == 0 for n, to in zip(plane.shape, (height, width), strict=True)
    ):
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    _pixels(small_luma)[:] = cv2.resize(plane, (width, height), interpolation=cv2.INTER_AREA)
    for colour, target in zip(colours, small_colours, strict=True):  # smooth enough to be sampled
        _pixels(target)[:] = cv2.resize(_pixels(colour), (target.width, target.height))
    return small


def _pixels(plane: VideoPlane) -> np.ndarray:
    rows = np.frombuffer(plane, np.uint8, plane.height * plane.line_size)  # type: ignore[call-overload]
    return rows.reshape(plane.height, -1)[:, : plane.width]
