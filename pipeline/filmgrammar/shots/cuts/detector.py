"""The detector, on PySceneDetect's interface."""

from collections import deque
from pathlib import Path

import numpy as np
from scenedetect import FrameTimecode, SceneDetector

from filmgrammar.shots.cuts.decide import boundaries_in, is_stirring, may_be_cut, may_be_gradual
from filmgrammar.shots.cuts.features import REACH, describe, is_black, shrink
from filmgrammar.shots.cuts.network import STATES, load_network
from filmgrammar.shots.cuts.plain import is_cut_between_cards
from filmgrammar.weightfile import shipped

BATCH = 256
LONGEST_TRANSITION = 360  # frames


class CutDetector(SceneDetector):
    """Finds cuts, dissolves and fades. Add it to a `scenedetect.SceneManager`.

    `threshold` is a probability, and `min_scene_len` counts frames. A gradual transition is
    reported at its middle. `transitions` says how each shot begins, by its first frame's number.
    `doubts` holds the first and last frames of the places that were hard to judge. No
    transition will be added before the frame `settled`.
    """

    def __init__(
        self, threshold: float = 0.4, min_scene_len: int = 2, weights: Path | None = None
    ) -> None:
        super().__init__()
        self.transitions: dict[int, str] = {}
        self.doubts: list[tuple[int, int]] = []
        self.settled = 0
        self._threshold, self._min_scene_len = threshold, min_scene_len
        self._network = load_network(weights or shipped("cuts"))
        self._context = REACH + self._network.radius
        self._pictures: list[np.ndarray] = []
        self._features: np.ndarray | None = None
        self._unjudged: deque[FrameTimecode] = deque()
        self._run: list[tuple[FrameTimecode, np.ndarray, bool]] = []
        self._shot_start = 0

    @property
    def event_buffer_length(self) -> int:
        return BATCH + self._context + LONGEST_TRANSITION

    def process_frame(self, timecode: FrameTimecode, frame_img: np.ndarray) -> list[FrameTimecode]:
        picture = shrink(frame_img)
        if not self._pictures:  # the film is taken to hold still before its start and after its end
            self._pictures = [picture] * self._context
            self._shot_start = timecode.frame_num
        self._pictures.append(picture)
        self._unjudged.append(timecode)
        return self._judge() if len(self._pictures) >= BATCH + 2 * REACH else []

    def post_process(self, timecode: FrameTimecode) -> list[FrameTimecode]:
        if not self._pictures:
            return []
        self._pictures += self._pictures[-1:] * self._context
        found = self._judge() + self._close_run()
        self._pictures, self._features = [], None
        return found

    def _judge(self) -> list[FrameTimecode]:
        pictures = np.stack(self._pictures)
        features = np.column_stack([describe(pictures), is_cut_between_cards(pictures)])
        if self._features is not None:
            features = np.concatenate([self._features, features])
        probabilities = self._network(features[:, :-1])
        judged = features[self._network.radius : -self._network.radius]
        probabilities[judged[:, -1] > 0] = [state == "cut" for state in STATES]
        self._pictures = self._pictures[-2 * REACH :]
        self._features = features[-2 * self._network.radius :]
        found = []
        stirring = is_stirring(probabilities, self._threshold)
        blacks = is_black(judged)
        for row, stirs, black, unsure in zip(
            probabilities, stirring, blacks, may_be_cut(probabilities), strict=True
        ):
            timecode = self._unjudged.popleft()
            if unsure:
                self.doubts.append((timecode.frame_num, timecode.frame_num))
            if stirs:
                self._run.append((timecode, row, black))
            if not stirs or len(self._run) == LONGEST_TRANSITION:
                found += self._close_run()
        self.settled = self._run[0][0].frame_num if self._run else timecode.frame_num + 1
        return found

    def _close_run(self) -> list[FrameTimecode]:
        if not self._run:
            return []
        timecodes, rows, blacks = zip(*self._run, strict=True)
        self._run = []
        frames = np.array([timecode.frame_num for timecode in timecodes])
        if may_be_gradual(np.array(rows)):
            self.doubts.append((int(frames[0]), int(frames[-1])))
        found = []
        for place, transition in boundaries_in(
            frames, np.array(rows), np.array(blacks), self._threshold
        ):
            if frames[place] - self._shot_start >= self._min_scene_len:
                self._shot_start = int(frames[place])
                self.transitions[self._shot_start] = transition
                found.append(timecodes[place])
        return found
