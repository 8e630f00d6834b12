"""Counting the frames that a decoder was given but did not hand back.

Large H.264 and HEVC films are skimmed: frames that no other frame is built from are left
undecoded. Their packets' timestamps still give them a number and a time.
"""

from collections import deque
from collections.abc import Iterable, Iterator

import av

LOOKAHEAD = 32  # packets; more than any encoder reorders


class Ledger:
    """Holds each packet's timestamp until its frame, or a later one, has come out."""

    def __init__(self) -> None:
        self._due: dict[int, int | None] = {}  # timestamp: duration
        self._last_sent: int | None = None
        self._last_seen: int | None = None
        self._reordered = False

    def entered(self, packets: Iterable[av.Packet]) -> Iterator[tuple[av.Packet, bool]]:
        """Each packet, and whether its frame would still be counted if it were left out.

        That takes a frame before it, a frame after it, and timestamps in the order of showing,
        which a file proves by storing some out of order.
        """
        ahead: deque[av.Packet] = deque()
        for packet in packets:
            ahead.append(packet)
            if len(ahead) > LOOKAHEAD:
                first = ahead.popleft()
                followed = (packet.pts or 0) > (first.pts or 0)
                yield first, self._enter(first) and followed and self._last_seen is not None
        for packet in ahead:
            self._enter(packet)
            yield packet, False

    def passed_over(self, stamp: int | None) -> list[tuple[int, int | None]]:
        """Timestamps and durations of the frames due between the last frame and this one."""
        if stamp is None:
            return []
        last, self._last_seen = self._last_seen, stamp
        self._due.pop(stamp, None)
        if last is None:
            return []
        return [(due, self._due.pop(due)) for due in sorted(self._due) if last < due < stamp]

    def _enter(self, packet: av.Packet) -> bool:
        if packet.pts is None or packet.is_discard:
            return False
        self._reordered |= self._last_sent is not None and packet.pts < self._last_sent
        self._last_sent = packet.pts
        if self._reordered:
            self._due[packet.pts] = packet.duration
        return self._reordered
