"""A study as it stands after its `manifest` stage, made up without any film."""

import cv2
import numpy as np
import pandas as pd

from filmgrammar.classes import MOVEMENTS, SCALES
from filmgrammar.frames.record import pack_pictures
from filmgrammar.frames.store import write_records
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.study.layout import MANIFEST, records_file
from filmgrammar.study.params import Params

SMALL = {
    "frames": {"segments": 2},
    "flow": {"frames": 2},
    "model": {
        "input_height": 16,
        "input_width": 24,
        "width": 4,
        "hidden": 16,
        "scale": {"modalities": ["frame"], "branches": []},
    },
    "train": {"tasks": ["movement"], "epochs": 3, "batch_size": 4, "choose_from": 0},
    "evaluate": {"resamples": 100, "sheet_shots": 0},
}


def small_params(**sections):
    names = {*SMALL, *sections}
    return Params.model_validate({n: SMALL.get(n, {}) | sections.get(n, {}) for n in names})


def made_study(root, splits=("train", "train", "val", "test", "test"), shots=11):
    """A film for each split. A shot's movement shows in its camera measures."""
    rng, rows = np.random.default_rng(0), []
    for number, split in enumerate(splits):
        film, classes = f"film-{number}", rng.choice([0, 3, 4], shots)
        stages = {
            "frames": [_frames(rng) for _ in classes],
            "flow": [{"flow": rng.normal(0, 0.1, (2, 9, 16, 2)).astype("f2")} for _ in classes],
            "camera": [
                {"camera": (np.arange(len(MEASURES)) % 8 == c).astype("f4")} for c in classes
            ],
        }
        for stage, records in stages.items():
            (path := root / records_file(stage, film)).parent.mkdir(parents=True, exist_ok=True)
            write_records(path, records)
        rows += [
            {"film": film, "shot": shot, "split": split, "fold": number % 3 + 1}
            | {"scale": SCALES[c], "movement": MOVEMENTS[c], "group": film, "digest": film}
            | {"start_frame": 9 * shot, "end_frame": 9 * shot + 9, "start_s": 0, "end_s": 1}
            for shot, c in enumerate(classes, 1)
        ]
    manifest = pd.DataFrame(rows).assign(reason=None)
    manifest.to_parquet(root / MANIFEST)
    return manifest


def _frames(rng):
    pictures = [cv2.resize(p, (64, 36)) for p in rng.integers(0, 256, (6, 4, 6, 3), np.uint8)]
    return pack_pictures(pictures) | {
        "candidates": np.arange(6).reshape(2, 3),
        "thumbnail": rng.uniform(0, 255, (6, 6)).astype("f4"),
    }
