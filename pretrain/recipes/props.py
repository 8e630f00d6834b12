"""Scenery for the virtual camera, from the mask data sets. No film frame is among it."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from filmgrammar.modalities.voc import PERSON
from filmgrammar.render.props import Cutout, Props


def load_props(data: Path = Path("data"), *, held_out: bool = False, limit: int = 1500) -> Props:
    """Every tenth picture is `held_out`, for measuring; the others are for training."""

    def pictures(folder: Path) -> list[Path]:
        found = sorted(folder.glob("*.jpg"))
        return [path for i, path in enumerate(found) if (i % 10 == 0) == held_out][:limit]

    def read(path: Path) -> np.ndarray:
        return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))

    masks = data / "masks"
    backdrops = [
        read(path) for name in ("voc2007", "coco") for path in pictures(masks / name / "JPEGImages")
    ]
    cutouts = []
    for path in pictures(masks / "people" / "JPEGImages"):
        mask = _read_mask(masks / "people" / "SegmentationClass" / f"{path.stem}.png") == PERSON
        cutouts.append(Cutout.from_mask(read(path), mask, full_figure=path.stem.startswith("ccp")))
    for path in pictures(masks / "duts")[::3]:
        mask = _read_mask(path.with_suffix(".png")) > 127
        if mask.mean() > 0.1:
            cutouts.append(Cutout.from_mask(read(path), mask))
    return Props(backdrops, cutouts)


def _read_mask(path: Path) -> np.ndarray:
    with Image.open(path) as mask:
        return np.asarray(mask if mask.mode == "P" else mask.convert("L"))
