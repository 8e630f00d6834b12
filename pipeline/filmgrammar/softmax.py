"""From logits to probabilities. SciPy has the same, but is slow to import."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the second axis."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
