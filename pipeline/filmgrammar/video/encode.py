"""Writing pictures as a video file."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np

from filmgrammar.files import whole_file


def write_video(
    path: Path, pictures: Iterable[np.ndarray], rate: Fraction, *, crf: int = 23
) -> None:
    """Write RGB pictures of one size as H.264. The same pictures give the same bytes."""
    pictures = iter(pictures)
    first = next(pictures, None)
    if first is None:
        raise ValueError(f"{path}: no pictures to write")
    height, width = first.shape[:2]
    with (
        whole_file(path) as draft,
        av.open(f"file:{draft}", "w", container_options={"fflags": "+bitexact"}) as container,
    ):
        settings = {"crf": str(crf), "preset": "veryfast", "x264-params": "cpu-independent=1"}
        stream = container.add_stream("libx264", rate, dict(settings))
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.thread_count = width, height, 1
        encoder.pix_fmt = "yuv444p" if width % 2 or height % 2 else "yuv420p"
        for rgb in chain([first], pictures):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb))))
        container.mux(stream.encode())
