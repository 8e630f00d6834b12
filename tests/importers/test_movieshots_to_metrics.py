import json
from fractions import Fraction

import cv2
import numpy as np
import pandas as pd

from filmgrammar.network.card import model_file
from filmgrammar.network.checkpoint import load_model
from filmgrammar.video.encode import write_video

SCALES = ["ECS", "CS", "MS", "FS", "LS"]
MOVEMENTS = ["Static", "Motion", "Push", "Pull", "Multi_movement"]
SPLITS = {"tt01": "test", "tt02": "train", "tt03": "val"}


def test_a_set_in_movieshots_layout_goes_from_import_to_metrics_and_plots(study, tmp_path):
    rng, document = np.random.default_rng(0), {}
    for film, split in SPLITS.items():
        shots = document.setdefault(split, {}).setdefault(film, {})
        for number, (scale, movement) in enumerate(zip(SCALES, MOVEMENTS, strict=True)):
            shots[f"{number:04}"] = {"scale": {"label": scale}, "movement": {"label": movement}}
            # Each clip holds what a detector would take for a cut.
            scenes = [
                cv2.resize(s, (160, 90)) for s in rng.integers(0, 256, (2, 4, 8, 3), np.uint8)
            ]
            clip = tmp_path / film / f"shot_{number:04}.mp4"
            write_video(clip, [scenes[0]] * 18 + [scenes[1]] * 18, Fraction(24))
    (tmp_path / "v1_split_trailer.json").write_text(json.dumps(document))
    (study.root / "splits.csv").write_text("film,genre\nmovieshots,trailer\n")

    study.run("filmgrammar", "import", tmp_path / "v1_split_trailer.json", "--films", tmp_path)
    study.run("dvc", "repro")

    manifest = pd.read_parquet(study.root / "data/manifest.parquet")
    assert manifest["scale"].tolist() == SCALES * 3
    assert manifest["movement"].fillna("").tolist() == ["static", "motion", "push", "pull", ""] * 3
    assert manifest["split"].tolist() == [split for split in SPLITS.values() for _ in SCALES]
    metrics = json.loads((study.root / "metrics.json").read_text())
    for task, count in (("scale", 5), ("movement", 4)):
        network, _ = load_model(model_file(study.root / "models", task), task)
        assert len(network.blueprint.classes) == count
        assert 0 <= metrics[task]["accuracy"] <= 1

    plots = json.loads(study.run("dvc", "plots", "show", "--json"))["data"]

    def bars(title):
        spec = plots[f"Data set, {title}"][0]["content"]
        name, size = (spec["encoding"][axis]["field"] for axis in "yx")
        return {row[name]: float(row[size]) for row in spec["data"]["values"] if float(row[size])}

    assert bars("scale") == dict.fromkeys(SCALES, 0.2)
    assert bars("movement") == dict.fromkeys(["static", "motion", "push", "pull"], 0.25)
    assert bars("shot durations") == {"1 to 2 s": 15}
    assert bars("shots per split") == {"train": 5, "val": 5, "test": 5}
    assert bars("shots per film") == {f"{split}: {film}": 5 for film, split in SPLITS.items()}
    assert bars("genres") == {"trailer": 15}
