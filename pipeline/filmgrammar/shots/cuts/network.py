"""The temporal network, run in NumPy: importing torch would take longer than running it."""

from functools import cache
from pathlib import Path

import numpy as np

from filmgrammar.softmax import softmax
from filmgrammar.weightfile import load_weights

STATES = ("none", "cut", "dissolve", "fade")  # a cut's frame is the first of the new shot


class CutNetwork:
    """A few networks of one design, trained apart, whose logits are averaged.

    Each is a chain of residual blocks that look at a frame and at two others a set step away.
    """

    def __init__(self, path: Path) -> None:
        arrays, card = load_weights(path, kind="cuts")
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._members: int = card["architecture"]["members"]
        self._steps: list[int] = card["architecture"]["steps"]
        self.radius = sum(self._steps)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Probabilities of STATES for each row of features but the first and last `radius`."""
        logits = np.mean([self._logits(member, features) for member in range(self._members)], 0)
        return softmax(logits)

    def _logits(self, member: int, features: np.ndarray) -> np.ndarray:
        def array(name: str) -> np.ndarray:
            return self._arrays[f"{member}.{name}"]

        def linear(name: str, x: np.ndarray) -> np.ndarray:
            return x @ array(f"{name}.weight").T + array(f"{name}.bias")

        x = (features - array("mean")) / array("spread")
        x = linear("narrow", np.maximum(linear("widen", x), 0))
        for index, step in enumerate(self._steps):
            around = np.hstack([x[: -2 * step], x[step:-step], x[2 * step :]])
            found = np.maximum(linear(f"looks.{index}", around), 0)
            x = x[step:-step] + linear(f"mixes.{index}", found)
        return linear("head", np.maximum(x, 0))


@cache
def load_network(path: Path) -> CutNetwork:
    return CutNetwork(path)
