"""Features and targets of many reels from one source."""

import numpy as np

from filmgrammar.shots.cuts.features import REACH, describe
from recipes.cuts.editing import edited_reel
from recipes.cuts.footage import Footage
from recipes.cuts.hazards import aged, retimed, with_events
from recipes.cuts.reel import Reel

REEL_FRAMES = 400
WINDOW = 128

Lessons = tuple[np.ndarray, np.ndarray]  # (windows, WINDOW, features) and (windows, WINDOW)


def make_lessons(
    rng: np.random.Generator, footage: Footage, frames: int, real_share: float
) -> Lessons:
    """`real_share` of the reels keep the film's own editing. The others are edited anew."""
    features: list[np.ndarray] = []
    targets: list[np.ndarray] = []
    while len(targets) * WINDOW < frames:
        real = rng.random() < real_share
        reel = _own_reel(rng, footage) if real else edited_reel(rng, footage, REEL_FRAMES)
        if rng.random() < (0.3 if real else 0.8):
            with_events(rng, reel, footage.reel.pictures)
        reel = retimed(rng, reel)
        if len(reel) < WINDOW + 2 * REACH:
            continue
        rows = describe(aged(rng, reel.pictures)).astype(np.float16)
        states = reel.targets()[REACH:-REACH]
        for start in np.linspace(0, len(rows) - WINDOW, len(rows) // WINDOW + 1).astype(int):
            features.append(rows[start : start + WINDOW])
            targets.append(states[start : start + WINDOW])
    return np.stack(features), np.stack(targets).astype(np.int8)


def _own_reel(rng: np.random.Generator, footage: Footage) -> Reel:
    """Half of them lie around a boundary, the others anywhere."""
    whole = footage.reel
    busy = rng.random() < 0.5
    middle = rng.choice(np.flatnonzero(np.diff(whole.shots))) if busy else rng.integers(len(whole))
    start = middle - rng.integers(REEL_FRAMES)
    reel = whole[np.clip(start + np.arange(REEL_FRAMES), 0, len(whole) - 1)]
    reel.pictures = reel.pictures.astype(np.float32)
    return reel
