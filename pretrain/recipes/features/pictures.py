"""The pictures that framing is learnt from, each with its place on the scale.

labels.csv holds model-made labels for them, to the definitions in docs/scale.md. `MCU/MS` lies
on the border of two classes. `crop` (left, top, right, bottom) is the part that was labelled. An
empty scale leaves a still out: it is a collage, unclear, or also in a film or in `naazanin`.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from filmgrammar.classes import SCALES
from filmgrammar.frames.bars import find_bars, inside
from recipes.masked import read_rgb

HELD_OUT = "naazanin"


@dataclass(frozen=True)
class Labelled:
    rgb: np.ndarray
    place: float  # an index into SCALES, or half-way between two
    file: Path  # under the data folder

    @property
    def source(self) -> str:
        return self.file.parts[1]


def place_of(scale: str) -> float:
    return float(np.mean([SCALES.index(name) for name in scale.split("/")]))


def read_still(path: Path) -> np.ndarray:
    rgb = read_rgb(path)
    return inside(rgb, find_bars(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)))


def training_pictures(data: Path) -> list[Labelled]:
    """A still that labels.csv does not list keeps the label of its source."""
    stills = pd.read_csv(data / "stills/labels.csv").query("source != @HELD_OUT")
    own = pd.read_csv(Path(__file__).with_name("labels.csv"))
    rows = pd.concat([own, stills.assign(file="stills/" + stills.file)]).drop_duplicates("file")
    pictures = []
    for file, scale, crop in rows.dropna(subset="scale")[["file", "scale", "crop"]].to_numpy():
        if pd.isna(crop):
            rgb = read_still(data / file)
        else:
            left, top, right, bottom = map(int, crop.split())
            rgb = read_rgb(data / file)[top:bottom, left:right]
        pictures.append(Labelled(rgb, place_of(scale), Path(file)))
    return pictures
