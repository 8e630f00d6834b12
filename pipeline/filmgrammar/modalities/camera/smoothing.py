"""Smoothing along time. SciPy has the same filter, but takes longer to import than a short clip."""

import cv2
import numpy as np


def smoothed(series: np.ndarray, sigma: float, border: int) -> np.ndarray:
    """A Gaussian filter down each column. `border` is one of OpenCV's."""
    taps = 2 * int(4 * sigma + 0.5) + 1
    return cv2.GaussianBlur(series, (1, taps), sigma, borderType=border)
