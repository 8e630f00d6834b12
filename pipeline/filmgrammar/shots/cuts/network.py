"""The temporal network, run in NumPy: importing torch would take longer than running it."""

from functools import cache
from pathlib import Path

import numpy as np

from filmgrammar.weightfile import load_weights

STATES = ("none", "cut", "dissolve", "fade")  # a cut's frame is the first of the new shot


class CutNetwork:
    """Residual blocks, each of which looks at a frame and at two others a set step away."""

    def __init__(self, path: Path) -> None:
        arrays, card = load_weights(path, kind="cuts")
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._steps: list[int] = card["architecture"]["steps"]
        self.radius = sum(self._steps)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Probabilities of STATES for each row of features but the first and last `radius`."""
        x = (features - self._arrays["mean"]) / self._arrays["spread"]
        x = self._linear("narrow", np.maximum(self._linear("widen", x), 0))
        for index, step in enumerate(self._steps):
            around = np.hstack([x[: -2 * step], x[step:-step], x[2 * step :]])
            found = np.maximum(self._linear(f"looks.{index}", around), 0)
            x = x[step:-step] + self._linear(f"mixes.{index}", found)
        logits = self._linear("head", np.maximum(x, 0))
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self._arrays[f"{name}.weight"].T + self._arrays[f"{name}.bias"]


@cache
def load_network(path: Path) -> CutNetwork:
    return CutNetwork(path)
