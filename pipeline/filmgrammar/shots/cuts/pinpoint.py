"""Making cuts exact to the frame after a film was skimmed."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from filmgrammar.video.convert import Converter
from filmgrammar.video.reader import FrameReader


def pinpointed(
    starts: Mapping[int, str],
    rough: Iterable[int],
    seen: Sequence[int],
    reader: FrameReader,
    convert: Converter,
) -> dict[int, str]:
    """Where frames were left out just before a cut, decode them and move it to the sharpest step.

    `rough` holds the starts to check, and `seen` the frames that the detector was given.
    """
    spans = [
        range(before, start + 1)
        for start in rough
        if starts[start] == "cut" and (before := seen[bisect_left(seen, start) - 1]) < start - 1
    ]
    exact = dict(starts)
    if not spans:
        return exact
    wanted = {number for span in spans for number in span}
    pictures = {number: convert(frame) for number, frame in reader.revisit(wanted)}
    for span in spans:
        if all(number in pictures for number in span):
            del exact[span[-1]]
            exact[span[_sharpest_step(np.stack([pictures[number] for number in span]))]] = "cut"
    return exact


def _sharpest_step(pictures: np.ndarray) -> int:
    """The place of the picture least like the one before it, brightness and contrast aside."""
    rows = pictures.reshape(len(pictures), -1).astype(np.float32)
    rows = (rows - rows.mean(1, keepdims=True)) / (rows.std(1, keepdims=True) + 4)
    return 1 + int(np.abs(np.diff(rows, axis=0)).mean(1).argmax())
