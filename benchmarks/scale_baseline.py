"""The baseline for scale: a linear layer on frozen ResNet50 features of the middle frame.

    PYTHONPATH=pretrain python benchmarks/scale_baseline.py DATA

It learns from the stills, with their sources' own labels, and from the films. Each film, and
`naazanin`, is answered by a layer that saw nothing of it.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from filmgrammar.classes import SCALES
from filmgrammar.evaluation.figures import figures
from filmgrammar.frames.record import pictures_at, spread_slots
from filmgrammar.params.features import FeaturesParams
from recipes.encoding import encode_all
from recipes.features.pictures import HELD_OUT, read_still
from recipes.films import labelled_films

LAST_LEVEL = 2048


def baseline_answers(data: Path) -> pd.DataFrame:
    """Answers as `figures` reads them. `group` is a film's name or `naazanin`."""
    stills = pd.read_csv(data / "stills/labels.csv")
    pictures = [read_still(data / "stills" / file) for file in stills.file]
    rows = list(zip(stills.source, stills.scale, strict=True))
    films = labelled_films(data)
    for film in films:
        for scale, record in zip(film.shots.scale, film.records, strict=True):
            if pd.notna(scale):
                pictures.append(pictures_at(record, spread_slots(record, 1))[0])
                rows.append((film.name, scale))
    known = pd.DataFrame(rows, columns=["group", "label"])
    features = encode_all(pictures, FeaturesParams(encoder="resnet50"))[:, -LAST_LEVEL:]

    answers = []
    for group in [*(film.name for film in films), HELD_OUT]:
        held = (known.group == group).to_numpy()
        layer = LogisticRegression(C=0.003, class_weight="balanced", max_iter=300)
        model = make_pipeline(StandardScaler(), layer).fit(features[~held], known.label[~held])
        chances = model.predict_proba(features[held])
        guess = model.classes_[np.argmax(chances, axis=1)]
        answers.append(known[held].assign(guess=guess, confidence=chances.max(axis=1)))
    return pd.concat(answers, ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    answers = baseline_answers(parser.parse_args().data)
    for name, part in answers.groupby(np.where(answers.group == HELD_OUT, HELD_OUT, "films")):
        print(name, figures(part, "scale", SCALES))


if __name__ == "__main__":
    main()
