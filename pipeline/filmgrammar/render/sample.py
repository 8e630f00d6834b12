"""The sample: short edited films with label files, from pictures that may be passed on."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from skimage import data as photographs

from filmgrammar.classes import MOVEMENTS, SCALES
from filmgrammar.params.sample import SampleParams
from filmgrammar.progress import track
from filmgrammar.render.figures import draw_figure
from filmgrammar.render.look import Look
from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take
from filmgrammar.render.take import Take
from filmgrammar.video.encode import write_video

RATE = Fraction(24)
# Installed with scikit-image, whose docs give each as CC0 or in the public domain.
BACKDROPS = ("brick", "grass", "gravel", "coffee", "rocket", "hubble_deep_field", "chelsea")
# A face that fills the frame, or a speck in it, leaves no parallax to tell these by.
NEEDS_A_FIGURE = {"follow": SCALES[1:5], "boom": SCALES[1:5]}


def write_sample(folder: Path, params: SampleParams) -> None:
    """Every film holds every class, and has a cast of its own."""
    photos = [getattr(photographs, name)() for name in BACKDROPS]
    (folder / "labels").mkdir(parents=True, exist_ok=True)
    for number in track(range(1, params.films + 1), "sample", params.films):
        rng = np.random.default_rng([params.seed, number])
        takes = list(_takes(rng, photos, params))
        look = Look(grain=rng.uniform(0.5, 2), gain=rng.uniform(0.75, 1))
        pictures = (look.apply(take.frame(i), rng) for take in takes for i in range(len(take)))
        write_video(folder / "films" / f"sample-{number:02}.mp4", pictures, RATE, crf=20)
        times = np.cumsum([0, *map(len, takes)]) / float(RATE)
        labels = {
            "start": times[:-1],
            "end": times[1:],
            "scale": [take.scale for take in takes],
            "movement": [take.movement for take in takes],
        }
        path = folder / "labels" / f"sample-{number:02}.csv"
        pd.DataFrame(labels).to_csv(path, index=False, float_format="%.3f", lineterminator="\n")


def _takes(
    rng: np.random.Generator, photos: list[np.ndarray], params: SampleParams
) -> Iterator[Take]:
    cast = [draw_figure(rng) for _ in range(4)]
    order = rng.permutation(len(photos))
    for index, (movement, scale) in enumerate(_script(rng, params.shots)):
        backdrop = _tinted(photos[order[index % len(order)]], rng)
        yield random_take(
            rng,
            Props([backdrop], cast),
            movement=movement,
            scale=scale,
            size=(params.long_side, params.long_side * 9 // 16),
            frames=round(params.shot_frames * rng.uniform(0.85, 1.15)),
            rate=float(RATE),
            plain=True,
        )


def _script(rng: np.random.Generator, shots: int) -> list[tuple[str, str]]:
    """A movement and a scale for each shot, with the classes as even as they can be."""
    movements, scales = (np.resize(names, shots).tolist() for names in (MOVEMENTS, SCALES))
    script = []
    for movement in sorted(movements, key=lambda name: name not in NEEDS_A_FIGURE):
        scale = str(rng.choice([s for s in scales if s in NEEDS_A_FIGURE.get(movement, SCALES)]))
        scales.remove(scale)
        script.append((movement, scale))
    return [script[index] for index in rng.permutation(shots)]


def _tinted(photo: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    rgb = cv2.cvtColor(photo, cv2.COLOR_GRAY2RGB) if photo.ndim == 2 else photo
    return (rgb * rng.uniform(0.45, 0.85, 3) + rng.uniform(0, 38, 3)).astype(np.uint8)
