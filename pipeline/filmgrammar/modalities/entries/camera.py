"""`camera`: the Camera Branch's measures. `path` and `path_step_s`: the camera's fitted path.

It reads the record's tracks, and its `person` and `saliency` maps to tell actors from scenery.
"""

from collections.abc import Callable

import numpy as np

from filmgrammar.frames.record import Entries, Record
from filmgrammar.modalities.camera.measures import MEASURES, measure
from filmgrammar.modalities.camera.path import CameraPath
from filmgrammar.modalities.camera.points import Points


def build() -> Callable[[Record], Entries]:
    return entries


def entries(record: Record) -> Entries:
    times = record["track_times"]
    if times[-1] > times[0]:
        path, measures = measure(Points.of(record), float(np.diff(times).mean()))
    else:  # a single picture
        path, measures = CameraPath(np.zeros((1, 4)), 1.0), dict.fromkeys(MEASURES, 0.0)
    return {
        "camera": np.array(list(measures.values()), np.float32),
        "path": path.steps.astype(np.float32),
        "path_step_s": np.array(path.step_s),
    }
