"""A model without each film, to measure with, and then one from all of them, to ship."""

import numpy as np
import pandas as pd
import torch

from filmgrammar.frames.store import StoredFilm
from filmgrammar.network.calibration import fit_temperature
from filmgrammar.network.checkpoint import save_model
from filmgrammar.progress import track
from recipes.films import labelled_films
from recipes.movement.examples import measured, real_examples, rendered_examples
from recipes.movement.learn import learn, measures_of
from recipes.movement.settings import FOLDS, RENDERED, RESULT, Settings

SOURCES = (
    "Shots rendered from pictures of PASCAL VOC 2007, COCO, CCP, NPRportrait and DUTS; "
    "ten films with model-labelled movements. See docs/model-card.md for their terms."
)


def main() -> None:
    settings, films = Settings.load(), labelled_films()
    rng = np.random.default_rng(settings.seed)
    sources = real_examples(films, rng), rendered_examples(StoredFilm([RENDERED]), rng)
    examples = pd.concat(map(measured, sources), ignore_index=True)
    real = examples[(examples.source == "real") & examples.untouched]

    networks, logits, targets = {}, {}, {}
    for name, shots in track(real.groupby("film"), "folds", len(films)):
        networks[name] = learn(examples[examples.film != name], settings)
        with torch.no_grad():
            logits[name] = networks[name]({"camera": measures_of(shots)})
        targets[name] = torch.tensor(shots.target.to_numpy())
    networks[None] = learn(examples, settings)

    for left_out, network in networks.items():
        used = [film for film in films if film.name != left_out]
        held_out = (torch.cat([found[film.name] for film in used]) for found in (logits, targets))
        network.temperature.fill_(fit_temperature(*held_out))
        card = {"sources": SOURCES, "learnt_from": {film.name: film.fingerprint() for film in used}}
        save_model(FOLDS / f"{left_out}.safetensors" if left_out else RESULT, network, card)


if __name__ == "__main__":
    main()
