"""After a film was skimmed, judging the doubtful places again with all their frames."""

from collections.abc import Callable, Iterable

import cv2
from scenedetect import FrameTimecode

from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.video.convert import Converter
from filmgrammar.video.reader import FrameReader

MARGIN = 4  # frames around a doubt in which the second judgement holds
CONTEXT = 20  # frames beyond those that the detector is shown


def reconsidered(
    skimmed: CutDetector,
    new_detector: Callable[[], CutDetector],
    reader: FrameReader,
    convert: Converter,
) -> tuple[dict[int, str], set[int]]:
    """The shots' first frames and transitions, and which of those are exact to the frame."""
    starts, exact = dict(skimmed.transitions), set[int]()
    total = len(reader.timeline.times) - 1
    for first, last in _merged(skimmed.doubts):
        window = range(max(0, first - MARGIN - CONTEXT), min(total, last + MARGIN + CONTEXT + 1))
        detector, count = new_detector(), 0
        for number, frame in reader.revisit(window):
            position = FrameTimecode(number, reader.info.rate)
            detector.process_frame(position, cv2.cvtColor(convert(frame), cv2.COLOR_RGB2BGR))
            count += 1
        if count < len(window):
            continue
        detector.post_process(position)
        judged = _widened(first - MARGIN, last + MARGIN, starts, detector.transitions)
        for number in judged:
            starts.pop(number, None)
            if number in detector.transitions:
                starts[number] = detector.transitions[number]
                exact.add(number)
    return starts, exact


def _merged(doubts: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Doubts whose windows overlap are judged together."""
    spans: list[tuple[int, int]] = []
    for first, last in sorted(doubts):
        if spans and first - spans[-1][1] <= 2 * (MARGIN + CONTEXT):
            first, last = spans[-1][0], max(last, spans.pop()[1])
        spans.append((first, last))
    return spans


def _widened(first: int, last: int, *opinions: dict[int, str]) -> range:
    """Two judgements may place one boundary a little apart, so the range never ends near one."""

    def is_near_boundary(frame: int) -> bool:
        return any(frame + step in starts for starts in opinions for step in range(-MARGIN, MARGIN))

    limits = first - CONTEXT // 2, last + CONTEXT // 2
    while first > limits[0] and is_near_boundary(first):
        first -= 1
    while last < limits[1] and is_near_boundary(last):
        last += 1
    return range(first, last + 1)
