"""Finding a film's shots with a detector that PySceneDetect runs."""

from contextlib import closing
from itertools import pairwise

import cv2
import pandas as pd
import scenedetect

from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.stream import PictureStream
from filmgrammar.shots.table import make_table, whole_table
from filmgrammar.video.convert import Converter, fitted_size
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe
from filmgrammar.video.reader import FrameReader

LONG_SIDE = 256  # what PySceneDetect scales to by itself
DETECTORS = {
    "adaptive": (scenedetect.AdaptiveDetector, "adaptive_threshold"),
    "content": (scenedetect.ContentDetector, "threshold"),
    "hash": (scenedetect.HashDetector, "threshold"),
    "histogram": (scenedetect.HistogramDetector, "threshold"),
    "threshold": (scenedetect.ThresholdDetector, "threshold"),
}


def detect_shots(film: Film, params: ShotsParams) -> pd.DataFrame:
    """The film's shot table, with kind and labels left empty."""
    info = probe(film.path)
    if params.detector == "none" or info.is_still:
        return whole_table(film)
    size = fitted_size(info.width, info.height, LONG_SIDE)
    reader, convert = FrameReader(info), Converter(info, size)
    build, threshold = DETECTORS[params.detector]
    settings = {threshold: params.threshold, "min_scene_len": params.min_frames}
    manager = scenedetect.SceneManager()
    manager.auto_downscale = False
    manager.add_detector(build(**{k: v for k, v in settings.items() if v is not None}))
    with closing(reader.frames()) as frames:
        pictures = (cv2.cvtColor(convert(frame), cv2.COLOR_RGB2BGR) for _, _, frame in frames)
        total = manager.detect_scenes(PictureStream(info, size, pictures))
    starts = {0, *(start.frame_num for start, _ in manager.get_scene_list())}
    ranges = list(pairwise(sorted({*starts, total})))
    return make_table(film, info, reader.timeline.times, ranges, None, reader.timeline.warning)
