"""Passing frames through FFmpeg's filters."""

import av
import av.filter


class Filters:
    """A chain of filters, each with its arguments, that gives a frame for a frame.

    It follows a film whose size or pixel format changes midway.
    """

    def __init__(self, *steps: tuple[str, str | None]) -> None:
        self._steps = steps
        self._kind: tuple[int, int, str] | None = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if self._kind != (kind := (frame.width, frame.height, frame.format.name)):
            self._graph, self._kind = self._graph_for(frame), kind
        self._graph.vpush(frame)
        return self._graph.vpull()

    def _graph_for(self, frame: av.VideoFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        source = graph.add(
            "buffer",
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1"
            f":colorspace={frame.colorspace}:range={frame.color_range}",
        )
        filters = [graph.add(name, arguments) for name, arguments in self._steps]
        graph.link_nodes(source, *filters, graph.add("buffersink")).configure()
        return graph
