"""Telling titles (credits, logos, intertitles) from pictures, by the Scale Branch's features."""

from pathlib import Path

import numpy as np

from filmgrammar.softmax import softmax
from filmgrammar.weightfile import load_weights, shipped

FRAME_KINDS = ("picture", "titles", "blank")
DOUBT = 0.1  # a share of the frames counted for "picture", so that a blank shot is never titles


class TitlesDetector:
    """Each frame is a picture, titles or blank. Blank ones, as around a card, have no vote."""

    def __init__(self, path: Path | None = None) -> None:
        weights, _ = load_weights(path or shipped("titles"), kind="titles")
        self.weight, self.bias = weights["weight"], weights["bias"]

    def __call__(self, features: np.ndarray) -> float:
        """The probability of titles, from (frames, size) made with the default encoder."""
        logits = features.astype(np.float32) @ self.weight.T + self.bias
        picture, titles, _ = softmax(logits).mean(axis=0)
        return float(titles / (titles + picture + DOUBT))
