"""HDR pictures (PQ and HLG, by ITU-R BT.2100) as an ordinary screen would show them."""

from functools import cache

import cv2
import numpy as np
from av.video.reformatter import ColorTrc

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
WHITE_NITS = 203
KNEE = 0.5  # light above this share of white is compressed instead of clipped
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def to_sdr(rgb48: np.ndarray, transfer: int) -> np.ndarray:
    light = np.maximum(cv2.transform(_light(transfer)[rgb48 >> 4], BT2020_TO_BT709), 0)
    excess = np.maximum(light - KNEE, 0)
    shown = np.minimum(light, KNEE) + (1 - KNEE) * excess / (excess + 1 - KNEE)
    return (255 * shown ** (1 / 2.4) + 0.5).astype(np.uint8)


@cache
def _light(transfer: int) -> np.ndarray:
    """Displayed light for each 12-bit code, where 1 is diffuse white."""
    code = np.linspace(0, 1, 4096)
    if transfer == ColorTrc.SMPTE2084:
        power = code ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        nits = 10000 * ratio ** (1 / 0.1593017578125)
    else:
        high = (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(code <= 0.5, code**2 / 3, high) ** 1.2
    return (nits / WHITE_NITS).astype(np.float32)
