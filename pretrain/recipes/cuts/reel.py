"""A stretch of tiny pictures whose transitions are known."""

from dataclasses import dataclass

import numpy as np

from filmgrammar.shots.cuts.network import STATES

NONE, CUT, DISSOLVE, FADE = range(len(STATES))
GRADUAL = len(STATES)  # a real transition, marked without saying which kind
UNSURE = GRADUAL + 1


@dataclass
class Reel:
    """Cuts are kept as changes of shot number, so that they outlast dropping frames."""

    pictures: np.ndarray  # BGR: float32 while being worked on
    shots: np.ndarray
    states: np.ndarray  # never CUT

    def __len__(self) -> int:
        return len(self.pictures)

    def __getitem__(self, frames: slice | np.ndarray) -> "Reel":
        return Reel(self.pictures[frames], self.shots[frames], self.states[frames])

    def targets(self) -> np.ndarray:
        targets = self.states.copy()
        changes = np.flatnonzero(np.diff(self.shots)) + 1
        for frame in changes[np.isin(self.states[changes], (NONE, UNSURE))]:
            plain = self.states[frame - 1] == self.states[frame] == NONE
            targets[frame] = CUT if plain else UNSURE
        return targets
