"""The baseline for movement: a random forest on a camera path that is fitted to all points."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.modalities.entries.camera import entries
from recipes.films import labelled_films

OF_THE_PATH = [name.startswith(("path.", "course.")) for name in MEASURES]
NO_SUBJECT = dict.fromkeys(("person", "saliency"), np.zeros((1, 18, 32), np.uint8))


def forest_answers(data: Path) -> pd.DataFrame:
    """Each film is answered by a forest that saw nothing of it."""
    shots = [
        (film.name, movement, entries({**record, **NO_SUBJECT})["camera"][OF_THE_PATH])
        for film in labelled_films(data)
        for movement, record in zip(film.shots.movement, film.records, strict=True)
        if pd.notna(movement)
    ]
    group, label, path = map(np.array, zip(*shots, strict=True))
    forest = RandomForestClassifier(300, class_weight="balanced", random_state=0)
    guess = cross_val_predict(forest, path, label, groups=group, cv=LeaveOneGroupOut())
    return pd.DataFrame({"group": group, "label": label, "guess": guess, "confidence": np.nan})
