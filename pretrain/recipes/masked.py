"""Pictures with masks: which are held out, and views of them that look like film frames."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import Image

Split = Literal["train", "validation", "test"]

VOID = 255


@dataclass(frozen=True)
class Masked:
    rgb: np.ndarray
    mask: np.ndarray


def read_rgb(path: Path) -> np.ndarray:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"))


def split_of(path: Path) -> Split:
    """By the file's name alone: a fifth for testing and a tenth for choosing settings."""
    tenth = zlib.crc32(path.stem.encode()) % 10
    return "test" if tenth < 2 else "validation" if tenth == 2 else "train"


def read_voc(folder: Path, split: Split) -> list[Masked]:
    return [
        Masked(
            read_rgb(path),
            np.asarray(Image.open(folder / "SegmentationClass" / f"{path.stem}.png")),
        )
        for path in sorted((folder / "JPEGImages").glob("*.jpg"))
        if split_of(path) == split
    ]


def read_salient(paths: list[Path]) -> list[Masked]:
    """MSRA10K's layout: each picture has a grey mask of the same name beside it."""
    return [
        Masked(read_rgb(path), np.asarray(Image.open(path.with_suffix(".png")).convert("L")))
        for path in paths
    ]


def reframed(
    rng: np.random.Generator,
    item: Masked,
    size: tuple[int, int],
    zoom: float,
    centre: tuple[float, float] | None = None,
) -> Masked:
    """A `size` (height, width) view, at random mirrored, turned and stretched.

    At `zoom` 1 the picture just fills the view. Beyond its edges it is reflected.
    """
    height, width = size
    source = np.array(item.mask.shape[::-1], float)
    view = np.array([width, height], float)
    stretch = np.exp(rng.uniform(-0.12, 0.12) * np.array([1, -1]))
    scale = (view / source).max() * zoom * stretch
    slack = np.abs(source - view / scale) / 2
    wanted = rng.uniform(-slack, slack) if centre is None else np.array(centre) - source / 2
    middle = (source - 1) / 2 + np.clip(wanted, -slack, slack)
    angle = rng.normal(0, 0.07)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn @ np.diag(scale * [rng.choice([-1, 1]), 1])
    matrix = np.column_stack([linear, (view - 1) / 2 - linear @ middle])
    rgb, mask = (
        cv2.warpAffine(layer, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REFLECT)
        for layer, flags in ((item.rgb, cv2.INTER_LINEAR), (item.mask, cv2.INTER_NEAREST))
    )
    return Masked(rgb, mask)


def graded(rng: np.random.Generator, rgb: np.ndarray) -> np.ndarray:
    """At random black-and-white, tinted, dark, flat or soft."""
    saturation = 0.0 if rng.random() < 0.15 else rng.uniform(0.5, 1.3)
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([[0.299, 0.587, 0.114]])
    rgb = cv2.transform(rgb, mix)
    gain = np.exp(rng.normal(0, 0.2 if rng.random() < 0.2 else 0.03, 3))
    gamma = np.exp(rng.normal(0, 0.2))
    if rng.random() < 0.25:
        gain, gamma = gain * rng.uniform(0.25, 0.9), gamma * rng.uniform(1, 1.6)
    lift = rng.uniform(0, 0.2) if rng.random() < 0.15 else 0.0
    curve = lift + (1 - lift) * gain * np.linspace(0, 1, 256)[:, None] ** gamma
    rgb = cv2.LUT(rgb, np.rint(curve.clip(0, 1) * 255).astype(np.uint8)[None])
    if rng.random() < 0.12:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.4, 1.2))
    return rgb
