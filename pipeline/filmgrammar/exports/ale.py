"""Avid Log Exchange: a bin with a clip for each shot, and the labels in columns.

OpenTimelineIO's writer lets a tab in a name shift the columns, and can't count past midnight.
"""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from filmgrammar.exports.sequence import Event, Sequence
from filmgrammar.exports.wording import clip_name, one_line
from filmgrammar.shots.exported import MARK

_VIDEO_FORMATS = {(1920, 1080): "1080", (1280, 720): "720"}
# Avid has its own meaning for some plainer titles, such as Speed.
_COLUMNS: dict[str, Callable[[Event], object]] = {
    "Name": lambda event: clip_name(event.shot),
    "Tracks": lambda event: "V" + "".join(f"A{n + 1}" for n in range(event.source.channels)),
    "Start": lambda event: event.timecodes[0],
    "End": lambda event: event.timecodes[1],
    "Source File": lambda event: event.source.path.name,
    "Source Path": lambda event: event.source.path.parent,
    "Film Name": lambda event: event.shot.film,
    "Shot Number": lambda event: event.shot.shot,
    "Shot Kind": lambda event: event.shot.kind,
    "Shot Transition": lambda event: event.shot.transition,
    "Shot Scale": lambda event: event.shot.scale,
    "Scale Confidence": lambda event: event.shot.scale_confidence,
    "Camera Movement": lambda event: event.shot.movement,
    "Movement Confidence": lambda event: event.shot.movement_confidence,
    "Camera Direction": lambda event: event.shot.direction,
    "Camera Speed": lambda event: event.shot.speed,
    MARK.title(): lambda event: event.timecode_note,
}


def write_ale(table: pd.DataFrame, path: Path) -> None:
    sequence = Sequence(table, by_timecode=True)
    lines = [
        "Heading",
        "FIELD_DELIM\tTABS",
        f"VIDEO_FORMAT\t{_VIDEO_FORMATS.get(sequence.size, 'CUSTOM')}",
        "AUDIO_FORMAT\t48khz",
        f"FPS\t{float(sequence.rate):.5g}",
        "",
        "Column",
        "\t".join(_COLUMNS),
        "",
        "Data",
    ]
    for event in sequence.events:
        cells = (cell(event) for cell in _COLUMNS.values())
        lines.append("\t".join("" if cell is None else one_line(str(cell)) for cell in cells))
    path.write_bytes("\r\n".join([*lines, ""]).encode())
