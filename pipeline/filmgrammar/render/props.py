"""What scenes are built from."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Cutout:
    rgba: np.ndarray
    full_figure: bool = False  # a standing person, from the top of the head to the feet

    @classmethod
    def from_mask(cls, rgb: np.ndarray, mask: np.ndarray, *, full_figure: bool = False) -> "Cutout":
        rows, columns = np.nonzero(mask)
        rgba = np.dstack([rgb, mask.astype(bool).astype(np.uint8) * 255])
        box = rgba[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        return cls(np.ascontiguousarray(box), full_figure)


@dataclass(frozen=True)
class Props:
    backdrops: list[np.ndarray]  # uint8 RGB
    cutouts: list[Cutout]
