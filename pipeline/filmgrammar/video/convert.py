"""Turning a stored frame into the picture that a viewer sees, at a chosen size."""

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from filmgrammar.video.filters import Filters
from filmgrammar.video.probe import VideoInfo
from filmgrammar.video.shrink import can_shrink, shrunk
from filmgrammar.video.tonemap import HDR_TRANSFERS, to_sdr

SMOOTH = Interpolation.AREA | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND
SAMPLES = 4  # along each side of a pixel, when rough
SAME_SHAPE = 0.04


class Converter:
    """Gives every frame of one film as upright, progressive, SDR RGB of one size.

    Where the film's shape changes midway, the new shape is fitted between black bars. A `rough`
    converter stretches it instead, and averages only a few samples for each pixel.
    """

    def __init__(self, info: VideoInfo, size: tuple[int, int], *, rough: bool = False) -> None:
        self._orientation, self._rough = info.orientation, rough
        self._size = size[::-1] if info.orientation.transpose else size
        self._fits = {info.stored_size: self._size}
        self._sampler, self._scaler = VideoReformatter(), VideoReformatter()
        self._top_field = Filters(("field", "top"))  # both fields together would show two instants

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        size = self._size if self._rough else self._fit(frame)
        rgb = self._scaled(self._top_field(frame) if frame.interlaced_frame else frame, *size)
        if size != self._size:
            across, down = np.subtract(self._size, size)
            bars = (down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)
            rgb = np.pad(rgb, bars)
        turn = self._orientation
        if turn.transpose:
            rgb = rgb.transpose(1, 0, 2)
        return np.ascontiguousarray(rgb[:: -1 if turn.flip_y else 1, :: -1 if turn.flip_x else 1])

    def _scaled(self, frame: av.VideoFrame, width: int, height: int) -> np.ndarray:
        transfer = frame.color_trc
        hdr = transfer in HDR_TRANSFERS
        if not (self._rough or hdr) and can_shrink(frame, width, height):
            small = shrunk(frame, width, height)
            return self._scaler.reformat(small, format="rgb24", threads=1).to_ndarray()
        if self._rough and frame.width > SAMPLES * width and frame.format.is_planar:
            frame = self._sampler.reformat(
                frame, SAMPLES * width, SAMPLES * height, interpolation="POINT", threads=1
            )
        rgb = self._scaler.reformat(
            frame, width, height, "rgb48le" if hdr else "rgb24", interpolation=SMOOTH, threads=1
        ).to_ndarray()
        return to_sdr(rgb, transfer) if hdr else rgb

    def _fit(self, frame: av.VideoFrame) -> tuple[int, int]:
        stored = frame.width, frame.height
        if stored not in self._fits:
            # PyAV doesn't tell a frame's own pixel aspect, but FFmpeg's scaler goes by it.
            shape = Filters(("scale", "w=1000*dar:h=2:eval=frame:flags=neighbor"))(frame)
            width, height = self._size
            wider = shape.width / 1000 / (width / height)
            wider = 1 if abs(wider - 1) < SAME_SHAPE else wider
            fit = width * min(wider, 1), height / max(wider, 1)
            self._fits[stored] = max(1, round(fit[0])), max(1, round(fit[1]))
        return self._fits[stored]
