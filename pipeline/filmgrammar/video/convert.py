"""Turning a stored frame into the picture that a viewer sees, at a chosen size."""

import av
import av.filter
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from filmgrammar.video.probe import VideoInfo
from filmgrammar.video.tonemap import HDR_TRANSFERS, to_sdr

SMOOTH = Interpolation.AREA | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND


def fitted_size(width: int, height: int, long_side: int) -> tuple[int, int]:
    """The size that keeps the proportions, with no side above `long_side`. Never enlarges."""
    scale = min(1.0, long_side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


class Converter:
    """Gives every frame of one film as upright, progressive, SDR RGB of one size."""

    def __init__(self, info: VideoInfo, size: tuple[int, int]) -> None:
        self._orientation = info.orientation
        self._size = size[::-1] if info.orientation.transpose else size
        self._reformatter = VideoReformatter()
        self._field_filters: dict[tuple[int, int, str], av.filter.Graph] = {}

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        rgb = self._scaled(self._top_field(frame) if frame.interlaced_frame else frame)
        turn = self._orientation
        if turn.transpose:
            rgb = rgb.transpose(1, 0, 2)
        return np.ascontiguousarray(rgb[:: -1 if turn.flip_y else 1, :: -1 if turn.flip_x else 1])

    def _scaled(self, frame: av.VideoFrame) -> np.ndarray:
        hdr = frame.color_trc in HDR_TRANSFERS
        rgb = self._reformatter.reformat(
            frame, *self._size, "rgb48le" if hdr else "rgb24", interpolation=SMOOTH, threads=1
        ).to_ndarray()
        return to_sdr(rgb, frame.color_trc) if hdr else rgb

    def _top_field(self, frame: av.VideoFrame) -> av.VideoFrame:
        """One field shows one instant, where both together would show two."""
        kind = frame.width, frame.height, frame.format.name
        if kind not in self._field_filters:
            graph = av.filter.Graph()
            source = graph.add("buffer", "video_size={}x{}:pix_fmt={}:time_base=1".format(*kind))
            graph.link_nodes(source, graph.add("field", "top"), graph.add("buffersink")).configure()
            self._field_filters = {kind: graph}
        self._field_filters[kind].vpush(frame)
        return self._field_filters[kind].vpull()
