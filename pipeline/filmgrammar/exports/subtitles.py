"""WebVTT and SubRip: each shot's labels over the film."""

import html
import re
from pathlib import Path

import pandas as pd

from filmgrammar.exports.limits import one_film_in_order
from filmgrammar.exports.wording import Shot, caption, shots_of
from filmgrammar.shots.exported import note
from filmgrammar.timecode import seconds_to_clock

WORD_JOINER = "\u2060"


def milliseconds(shot: Shot) -> tuple[int, int]:
    """Rounded down, so that a shot's first frame already lies under its own label."""
    start, end = (round(time_s * 1e6) // 1000 for time_s in (shot.start_s, shot.end_s))
    return start, max(end, start + 1)


def write_vtt(table: pd.DataFrame, path: Path) -> None:
    shots = one_film_in_order(shots_of(table))
    blocks = ["WEBVTT", *(f"NOTE {note(shot.film)}" for shot in shots[:1])]
    for shot in shots:
        blocks.append(f"{shot.shot}\n{_span(shot)}\n{html.escape(caption(shot), quote=False)}")
    path.write_bytes("".join(f"{block}\n\n" for block in blocks).encode())


def write_srt(table: pd.DataFrame, path: Path) -> None:
    blocks = []
    for number, shot in enumerate(one_film_in_order(shots_of(table)), 1):
        # SubRip has no escapes, so an unseen character keeps a class's name from being a tag.
        text = re.sub(r"[<{\\]|--", rf"\g<0>{WORD_JOINER}", caption(shot))
        blocks.append(f"{number}\n{_span(shot).replace('.', ',')}\n{text}\n\n")
    path.write_bytes("".join(blocks).encode())


def _span(shot: Shot) -> str:
    return " --> ".join(seconds_to_clock(millis / 1000) for millis in milliseconds(shot))
