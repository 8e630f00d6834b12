"""CMX 3600 edit decision lists.

OpenTimelineIO's writer has no FCM line, and can't count past midnight.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from filmgrammar.exports.limits import CannotHoldError
from filmgrammar.exports.sequence import Sequence
from filmgrammar.exports.source import Source
from filmgrammar.exports.wording import caption, label, one_line
from filmgrammar.timecode import frames_in_day

REEL_LENGTH = 8
RESERVED_REELS = ("AX", "AUX", "BL", "BLK", "BLACK", "BARS")
TITLE_LENGTH = 70


def write_edl(table: pd.DataFrame, path: Path) -> None:
    sequence = Sequence(table, by_timecode=True)
    if sequence.frames >= frames_in_day(sequence.rate, drop=sequence.drop):
        raise CannotHoldError(
            "the shots last over 24 hours, after which timecodes repeat. Write .otio, .xml or .ale."
        )
    reels = dict(zip(sequence.sources, reel_names(s.film for s in sequence.sources), strict=True))
    digits = max(3, len(str(len(sequence.events))))
    drop = sequence.drop
    lines = [f"TITLE: {sequence.name[:TITLE_LENGTH]}", _mode(drop), ""]
    for number, event in enumerate(sequence.events, 1):
        source, shot = event.source, event.shot
        if source.drop != drop:
            lines.append(_mode(drop := source.drop))
        record = sequence.timecode(event.record_in), sequence.timecode(event.record_out)
        lines += [
            f"{number:0{digits}}  {reels[source]:<8} {_channels(source):<5} C        "
            + " ".join((*event.timecodes, *record)),
            f"* FROM CLIP NAME: {one_line(source.path.name)}",  # programs relink by this name
            f"* FROM FILE: {one_line(str(source.path))}",
            *([f"* LOC: {record[0]} GREEN   {label(shot)}"] if label(shot) else []),
            f"* COMMENT: {caption(shot)}",
            f"* {event.timecode_note}",
            "",
        ]
    path.write_bytes("\r\n".join(lines).encode())


def reel_names(films: Iterable[str]) -> list[str]:
    """Up to eight capitals and digits for each film, no two alike."""
    reels, taken, clashes = [], set(RESERVED_REELS), Counter[str]()
    for film in films:
        letters = unicodedata.normalize("NFKD", film.rpartition("/")[2]).upper()
        reel = stem = re.sub("[^A-Z0-9]", "", letters)[:REEL_LENGTH] or "REEL"
        while reel in taken:
            clashes[stem] += 1
            count = str(clashes[stem] + 1)
            reel = stem[: REEL_LENGTH - len(count)] + count
        taken.add(reel)
        reels.append(reel)
    return reels


def _mode(drop: bool) -> str:
    return "FCM: DROP FRAME" if drop else "FCM: NON-DROP FRAME"


def _channels(source: Source) -> str:
    return {0: "V", 1: "B"}.get(source.channels, "AA/V")
