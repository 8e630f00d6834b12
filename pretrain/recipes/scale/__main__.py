"""out/features.safetensors, data/films, data/labels, data/stills/naazanin ->

out/scale.safetensors, which learns from all of them, and work/folds/scale/<film>.safetensors,
which saw nothing of that film (or of naazanin).
"""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from filmgrammar.classes import SCALES
from filmgrammar.evaluation.figures import figures
from filmgrammar.frames.record import pictures_at, spread_slots
from filmgrammar.network.checkpoint import save_model
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.progress import say
from recipes.encoding import encode_all
from recipes.features.pictures import HELD_OUT, read_still
from recipes.films import LabelledFilm, labelled_films
from recipes.loop import read_settings
from recipes.scale.head import BLUEPRINT, Settings, Shots, fit_network

FOLDS = Path("work/folds/scale")
SOURCES = [
    "Reads features.safetensors, whose card gives its sources.",
    "Shots of the films in learnt_from, model-labelled. Most are under their owners' copyright.",
    "Stills of Naazaninmn/MovieShotClassification, with its authors' labels. The stills are under"
    " their owners' copyright.",
]


def read_shots(data: Path, films: list[LabelledFilm]) -> tuple[torch.Tensor, Shots]:
    """Each shot's features (shots, frames, size), and what the head learns from."""
    params = BLUEPRINT.inputs.features
    rows, pictures = [], []
    for film in films:
        for scale, record in zip(film.shots.scale, film.records, strict=True):
            if pd.notna(scale):
                rows.append((film.name, scale))
                pictures += list(pictures_at(record, spread_slots(record, params.frames)))
    of_films = encode_all(pictures, params).reshape(len(rows), params.frames, -1)
    stills = pd.read_csv(data / "stills/labels.csv").query("source == @HELD_OUT")
    of_stills = encode_all((read_still(data / "stills" / file) for file in stills.file), params)
    rows += zip(stills.source, stills.scale, strict=True)
    features = torch.from_numpy(np.vstack([of_films, of_stills[:, None].repeat(params.frames, 1)]))
    groups, scales = np.array(rows).T
    labels = torch.tensor([SCALES.index(scale) for scale in scales])
    return features, Shots(ScaleBranch(params)(features), labels, groups)


def main() -> None:
    settings = read_settings("scale", Settings)
    films = labelled_films()
    features, shots = read_shots(Path("data"), films)
    fingerprints = {film.name: film.fingerprint() for film in films}
    chances = torch.zeros(len(features), len(SCALES))
    for group in np.unique(shots.groups):
        held = shots.groups == group
        network = fit_network(shots[~held], settings)
        chances[held] = network.probabilities({"features": features[held]})
        learnt_from = {name: known for name, known in fingerprints.items() if name != group}
        save_model(FOLDS / f"{group}.safetensors", network, {"learnt_from": learnt_from})
    card = {"learnt_from": fingerprints, "sources": SOURCES}
    save_model(Path("out/scale.safetensors"), fit_network(shots, settings), card)

    names = np.array(SCALES)
    answers = pd.DataFrame({"group": shots.groups, "label": names[shots.labels.numpy()]})
    answers["guess"], answers["confidence"] = names[chances.argmax(1).numpy()], chances.amax(1)
    for name, part in answers.groupby(np.where(answers.group == HELD_OUT, HELD_OUT, "films")):
        say(f"{name}, held out: {figures(part, 'scale', SCALES)}")
    say((answers.label == answers.guess).groupby(answers.group).mean().round(3).to_string())


if __name__ == "__main__":
    main()
