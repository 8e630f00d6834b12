from fractions import Fraction

import numpy as np
import pytest

from filmgrammar.labels.clock import Clock
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams


@pytest.fixture(scope="session")
def clock():
    def make(rate=24, seconds=4000, start=None):
        frames = round(seconds * Fraction(rate))
        marks = np.array([0, frames]), np.array([0, float(frames / Fraction(rate))])
        return Clock(Fraction(rate), start, None, lambda: marks)

    return make


@pytest.fixture
def read(tmp_path, clock):
    """Reads text as the label file of the film `a`, giving (start, end, scale, movement) rows."""

    def run(text, name="a.csv", film=None, **params):
        path = tmp_path / name
        if text is not None:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        labels = read_labels(path, LabelsParams(**params), {"a": film or clock()})
        cells = labels[["start_s", "end_s", "scale", "movement"]].round(3).fillna("")
        return list(cells.itertuples(index=False, name=None))

    return run
