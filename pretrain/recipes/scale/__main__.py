"""out/features.safetensors, data/films, data/labels, data/stills/naazanin ->

out/scale.safetensors, calibrated on all the films, and work/folds/scale/<film>.safetensors,
calibrated without that film. The naazanin stills are only scored.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from filmgrammar.classes import SCALES
from filmgrammar.evaluation.figures import figures
from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.network.checkpoint import save_model
from filmgrammar.params.section import Section
from filmgrammar.progress import say
from recipes.encoding import FRAMING, encode_all
from recipes.features.pictures import HELD_OUT, read_still
from recipes.films import LabelledFilm, labelled_films
from recipes.loop import read_settings
from recipes.scale.head import BLUEPRINT, calibrated_network

FOLDS = Path("work/folds/scale")
SOURCES = [
    "Reads features.safetensors, whose card gives its sources.",
    "Its temperature is fitted to model-labelled shots of the films in learnt_from. Most of them"
    " are under their owners' copyright.",
]


class Settings(Section):
    seed: int


def read_shots(
    data: Path, films: list[LabelledFilm]
) -> tuple[torch.Tensor, torch.Tensor, np.ndarray]:
    """Each shot's features (shots, frames, size), its label, and its film or naazanin."""
    params = BLUEPRINT.inputs.features
    encoder, rows, of_films = FeatureEncoder(params, FRAMING), [], []
    for film in films:
        for scale, record in zip(film.shots.scale, film.records, strict=True):
            if pd.notna(scale):
                rows.append((film.name, scale))
                of_films.append(encoder.of_shot(record))
    stills = pd.read_csv(data / "stills/labels.csv").query("source == @HELD_OUT")
    of_stills = encode_all((read_still(data / "stills" / file) for file in stills.file), params)
    rows += zip(stills.source, stills.scale, strict=True)
    features = torch.from_numpy(np.vstack([of_films, of_stills[:, None].repeat(params.frames, 1)]))
    groups, scales = np.array(rows).T
    labels = torch.tensor([SCALES.index(scale) for scale in scales])
    return features, labels, groups


def main() -> None:
    settings = read_settings("scale", Settings)
    films = labelled_films()
    features, labels, groups = read_shots(Path("data"), films)
    fingerprints = {film.name: film.fingerprint() for film in films}
    chances = torch.zeros(len(features), len(SCALES))
    filmed = groups != HELD_OUT
    for group in np.unique(groups):
        held = groups == group
        network = calibrated_network(
            features[filmed & ~held], labels[filmed & ~held], settings.seed
        )
        chances[held] = network.probabilities({"features": features[held]})
        learnt_from = {name: known for name, known in fingerprints.items() if name != group}
        save_model(FOLDS / f"{group}.safetensors", network, {"learnt_from": learnt_from})
    card = {"learnt_from": fingerprints, "sources": SOURCES}
    network = calibrated_network(features[filmed], labels[filmed], settings.seed)
    save_model(Path("out/scale.safetensors"), network, card)

    names = np.array(SCALES)
    answers = pd.DataFrame({"group": groups, "label": names[labels.numpy()]})
    answers["guess"], answers["confidence"] = names[chances.argmax(1).numpy()], chances.amax(1)
    for name, part in answers.groupby(np.where(filmed, "films", HELD_OUT)):
        say(f"{name}, held out: {figures(part, 'scale', SCALES)}")
    say((answers.label == answers.guess).groupby(answers.group).mean().round(3).to_string())


if __name__ == "__main__":
    main()
