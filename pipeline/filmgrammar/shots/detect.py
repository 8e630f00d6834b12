"""Finding a film's shots with a detector that PySceneDetect runs."""

from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from itertools import count, pairwise
from typing import Any, Protocol, cast

import av
import cv2
import numpy as np
import pandas as pd
import scenedetect
from scenedetect import SceneDetector

from filmgrammar.params.shots import ShotsParams
from filmgrammar.progress import track
from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.shots.cuts.features import SIZE
from filmgrammar.shots.cuts.pinpoint import pinpointed
from filmgrammar.shots.cuts.second_look import reconsidered
from filmgrammar.shots.stream import PictureStream
from filmgrammar.shots.table import make_table, whole_table
from filmgrammar.threads import one_thread_each
from filmgrammar.video.convert import Converter
from filmgrammar.video.discover import STILL_SUFFIXES, Film
from filmgrammar.video.probe import VideoInfo, probe
from filmgrammar.video.reader import FrameReader, Timeline
from filmgrammar.video.size import fitted_size

LONG_SIDE = 256  # what PySceneDetect scales to for its own detectors
PROGRESS_FROM_S = 60
DETECTORS: dict[str, tuple[Callable[..., SceneDetector], str]] = {  # and their threshold's name
    "filmgrammar": (CutDetector, "threshold"),
    "adaptive": (scenedetect.AdaptiveDetector, "adaptive_threshold"),
    "content": (scenedetect.ContentDetector, "threshold"),
    "hash": (scenedetect.HashDetector, "threshold"),
    "histogram": (scenedetect.HistogramDetector, "threshold"),
    "threshold": (scenedetect.ThresholdDetector, "threshold"),
}


class Watcher(Protocol):
    """Is shown the frames that our detector is, so that other work can share its pass."""

    def begin(self, reader: FrameReader, detector: CutDetector) -> None: ...
    def see(self, number: int, time_s: float, frame: av.VideoFrame) -> None: ...
    def end(self) -> None: ...


def is_watchable(film: Film, params: ShotsParams) -> bool:
    """Whether the detector reads the film as the `frames` stage does."""
    is_still = film.path.suffix.lower() in STILL_SUFFIXES
    return params.detector == "filmgrammar" and not (params.every_frame or is_still)


def detect_shots(
    film: Film, params: ShotsParams, *, show_progress: bool = False, watcher: Watcher | None = None
) -> pd.DataFrame:
    """The film's shot table, with kind and labels left empty."""
    if params.detector == "none" or (info := probe(film.path)).is_still:
        return whole_table(film)
    build, threshold = DETECTORS[params.detector]
    given = {threshold: params.threshold, "min_scene_len": params.min_frames}
    settings: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    with one_thread_each():
        starts, timeline = find_starts(
            info,
            lambda: build(**settings),
            skim=not params.every_frame,
            show_progress=show_progress,
            watcher=watcher,
        )
    ranges = list(pairwise([*starts, len(timeline.times) - 1]))
    return make_table(film, info, timeline.times, ranges, [*starts.values()], timeline.warning)


def find_starts(
    info: VideoInfo,
    new_detector: Callable[[], SceneDetector],
    *,
    skim: bool,
    careful: bool = False,
    show_progress: bool = False,
    watcher: Watcher | None = None,
) -> tuple[dict[int, str], Timeline]:
    """Each shot's first frame and how it begins, in order. Only our own detector may `skim`."""
    detector = new_detector()
    ours = isinstance(detector, CutDetector)
    skim = skim and ours and info.skimmable
    reader = FrameReader(info, skim=skim, careful=careful)
    size = SIZE if ours else fitted_size(info.width, info.height, LONG_SIDE)
    convert = Converter(info, size, rough=ours)
    seen = array("q")
    if watcher:
        watcher.begin(reader, cast(CutDetector, detector))

    def pictures() -> Iterator[tuple[int, np.ndarray]]:
        for number, time_s, frame in frames:
            advance(time_s)
            if not careful and reader.damage.first_frame is not None:
                return
            seen.append(number)
            if watcher:
                watcher.see(number, time_s, frame)
            yield number, cv2.cvtColor(convert(frame), cv2.COLOR_RGB2BGR)

    manager = scenedetect.SceneManager()
    manager.auto_downscale = False
    manager.add_detector(detector)
    with closing(reader.frames()) as frames, _progress(info, show_progress) as advance:
        manager.detect_scenes(PictureStream(info, size, pictures()))
    if not careful and reader.damage.first_frame is not None:  # only a full reading will do now
        return find_starts(
            info, new_detector, skim=False, careful=True, show_progress=show_progress
        )
    if watcher:
        watcher.end()

    if isinstance(detector, CutDetector):
        starts = detector.transitions
        if len(seen) < len(reader.timeline.times) - 1:
            another = cast(Callable[[], CutDetector], new_detector)
            starts, exact = reconsidered(detector, another, reader, convert)
            starts = pinpointed(starts, starts.keys() - exact, seen, reader, convert)
    else:
        usual = "fade" if isinstance(detector, scenedetect.ThresholdDetector) else "cut"
        starts = {start.frame_num: usual for start, _ in manager.get_scene_list()}
    starts[0] = "cut"
    return {frame: starts[frame] for frame in sorted(starts) if frame <= seen[-1]}, reader.timeline


@contextmanager
def _progress(info: VideoInfo, wanted: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell how many seconds of a long film have been read."""
    total = round(info.duration_s) if info.duration_s else None
    seconds = track(count(), f"{info.path.name}, seconds read", total)
    shown, told = wanted and (total is None or total > PROGRESS_FROM_S), 0

    def advance(time_s: float) -> None:
        nonlocal told
        while shown and told < time_s:
            told = next(seconds)

    with closing(cast(Generator[int, None, None], seconds)):
        yield advance
