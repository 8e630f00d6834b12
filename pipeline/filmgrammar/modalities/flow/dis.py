"""OpenCV's dense inverse search, which needs no weights."""

import cv2
import numpy as np

# On a shorter side OpenCV picks a pyramid that can crash it.
SMALLEST_SIDE = 64


def dis_flow(
    first: np.ndarray, second: np.ndarray, preset: int = cv2.DISOPTICAL_FLOW_PRESET_FAST
) -> np.ndarray:
    count, height, width = first.shape[:3]
    margins = (0, max(0, SMALLEST_SIDE - height)), (0, max(0, SMALLEST_SIDE - width))
    search = cv2.DISOpticalFlow.create(preset)
    flow = np.empty((count, height, width, 2), np.float32)
    for index, pair in enumerate(zip(first, second, strict=True)):
        greys = [np.pad(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), margins, "edge") for rgb in pair]
        flow[index] = search.calc(greys[0], greys[1], None)[:height, :width]  # type: ignore[call-overload]
    return flow
