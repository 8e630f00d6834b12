"""Noticing that a film is damaged or ends early, and saying so."""

from collections.abc import Iterator

import av
import numpy as np
from av.container import InputContainer

from filmgrammar.video.probe import VideoInfo

HEADER_SLACK_S = 0.12
DAMAGED = "damaged frames"
MATROSKA_FRAMING = 256  # bytes between two packets, at the most
NEARBY = 12  # frames
TRANSPORT_PACKET_SIZES = (188, 192, 204)


class Damage:
    def __init__(self, info: VideoInfo) -> None:
        self._info = info
        self.first_frame: int | None = None
        self._ends_early = False
        self._bytes_lost_at: set[int] = set()  # roughly, in frames
        self._decodable_until = 0.0  # the stamp that a whole film's last frame has at least

    def note(self, frame: int) -> None:
        """Faults ahead of the first picture don't count: recordings begin between key frames."""
        if frame and self.first_frame is None:
            self.first_frame = frame

    def packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
        """The stream's packets, for as long as the file can be read."""
        ends = {s.index: 0 for s in container.streams if s.type in ("video", "audio", "subtitle")}
        matroska = container.format.name.startswith("matroska")
        frame_ticks = 1 / float(self._info.rate) / float(stream.time_base)
        count = bytes_read = 0
        try:
            for packet in container.demux():
                index, stamp = packet.stream_index, packet.pts or packet.dts or 0
                if packet.is_corrupt:
                    self._bytes_lost_at.add(count)
                if matroska and packet.pos:
                    if bytes_read and packet.pos - bytes_read > MATROSKA_FRAMING:
                        self._bytes_lost_at.add(count)
                    sized = not packet.has_sidedata("matroska_block_additional")
                    bytes_read = (max(bytes_read, packet.pos) + packet.size) * sized
                if index == stream.index and packet.size:
                    count += 1
                    yield packet
                if index in ends:
                    ends[index] = max(ends[index], stamp + (packet.duration or 0))
        except MemoryError as error:  # not the film's fault, so not to be remembered as damage
            raise MemoryError("reading") from error
        except av.FFmpegError:
            self._ends_early = True
        else:
            self._ends_early = self._short_of_header(container, stream, ends)
        self._decodable_until = ends[stream.index] - 6 * frame_ticks

    def warning(self, times: np.ndarray, last_stamp: int | None) -> str | None:
        self._note_lost_frames(times)
        notes = []
        end_is_lost = self.first_frame and last_stamp and last_stamp < self._decodable_until
        if self._ends_early or end_is_lost:
            announced = self._info.duration_s or 0
            whole = f" of the {announced:.2f} s announced" if announced > times[-1] + 0.2 else ""
            notes.append(
                f"the file ends early: only {times[-1]:.2f} s{whole} could be read "
                f"({len(times) - 1} frames)"
            )
        if self.first_frame is not None:
            first_s = times[min(self.first_frame, len(times) - 1)]
            notes.append(
                f"{DAMAGED}, the first near {first_s:.2f} s, "
                f"were patched or skipped in the {times[-1]:.2f} s that were read"
            )
        return "; ".join(notes) or None

    def _note_lost_frames(self, times: np.ndarray) -> None:
        """Whole frames go missing without the decoder's knowing. A hole in time alone may be a
        variable rate, and lost bytes alone a splice; together they are damage."""
        holes = np.diff(times) > 1.5 / float(self._info.rate)
        for frame in sorted(self._bytes_lost_at):
            if holes[max(0, frame - NEARBY) : frame + NEARBY].any():
                self.note(frame)

    def _short_of_header(
        self, container: InputContainer, stream: av.VideoStream, ends: dict[int, int]
    ) -> bool:
        """Whether the file promised more than its streams held. `ends` are in their own ticks."""
        kind, size = container.format.name, container.size or 0
        slack_s = max(HEADER_SLACK_S, 2 / float(self._info.rate))
        if kind.startswith("mov"):
            return any(entry.pos + entry.size > size for entry in stream.index_entries[-1:])
        if kind == "mpegts":
            return all(size % packet_size for packet_size in TRANSPORT_PACKET_SIZES)
        if kind == "avi":  # FFmpeg scales its duration to the bytes that are left
            return (stream.frames - ends[stream.index]) * float(stream.time_base) > slack_s
        if container.duration_estimation_method != "stream" or not container.duration:
            return False
        reached_s = max(end * float(container.streams[i].time_base) for i, end in ends.items())
        return reached_s < container.duration / av.time_base - slack_s
