"""out/features.safetensors, data/stills, data/masks -> out/titles.safetensors"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from filmgrammar.analysis.titles import FRAME_KINDS
from filmgrammar.params.features import FeaturesParams
from filmgrammar.params.section import Section
from filmgrammar.weightfile import save_weights
from recipes.encoding import encode_all
from recipes.features.pictures import training_pictures
from recipes.loop import read_settings
from recipes.props import load_props
from recipes.titles.frames import Frames

SOURCES = [
    "Titles: rendered, in the DejaVu, STIX, Computer Modern and Hershey fonts.",
    "Pictures: those of features.safetensors, whose card gives their terms. No labelled film.",
]


class Settings(Section):
    seed: int
    frames: dict[str, int]
    picture_weight: float
    inverse_penalty: float


def main() -> None:
    settings = read_settings("titles", Settings)
    pictures = [item.rgb for item in training_pictures(Path("data"))]
    frames = Frames(np.random.default_rng(settings.seed), pictures, load_props().cutouts)
    kinds = np.repeat(range(len(FRAME_KINDS)), [settings.frames[kind] for kind in FRAME_KINDS])
    features = encode_all((frames.draw(FRAME_KINDS[kind]) for kind in kinds), FeaturesParams())
    weights = np.where(kinds == FRAME_KINDS.index("picture"), settings.picture_weight, 1)
    model = LogisticRegression(C=settings.inverse_penalty, max_iter=1000)
    model.fit(features, kinds, sample_weight=weights)
    learnt = {"weight": model.coef_.astype("f4"), "bias": model.intercept_.astype("f4")}
    card = {"classes": FRAME_KINDS, "sources": SOURCES}
    save_weights(Path("out/titles.safetensors"), learnt, kind="titles", card=card)


if __name__ == "__main__":
    main()
