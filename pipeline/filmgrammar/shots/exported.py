"""The shots in the edit lists, ELAN files and subtitles that filmgrammar writes.

Times are read from each format's own fields. What a format has no safe place for, such as a
film's exact name, travels in a note of plain ASCII.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from urllib.parse import parse_qsl, quote

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.sheet import as_text, read_bytes
from filmgrammar.timecode import clock_to_seconds, frames_since

MARK = "FILMGRAMMAR"
CUE = re.compile(r"^([\d:.,]+) --> ([\d:.,]+).*\n(.*)", re.MULTILINE)
CUE_TEXT = re.compile(r"Shot \d+(?: \((\w+)\))?(?::|$)")

Listed = tuple[str | None, float, float, str | None]  # film, start_s, end_s and transition


def note(film: str, **fields: object) -> str:
    pairs = ((name, value) for name, value in {"film": film, **fields}.items() if value is not None)
    return f"{MARK} " + "&".join([f"{name}={quote(str(value), '/:;')}" for name, value in pairs])


def read_note(text: str | None) -> dict[str, str]:
    found = re.search(rf"{MARK} (film=\S+)", text or "")
    return dict(parse_qsl(found[1])) if found else {}


def read_exported(path: Path) -> pd.DataFrame | None:
    """`film`, `start_s`, `end_s` and `transition`, or None if this is not an export of ours.

    SubRip has no place for the film's name, which is then left empty.
    """
    if (reader := _READERS.get(path.suffix.lower())) is None:
        return None
    content = read_bytes(path)
    if path.suffix.lower() != ".srt" and MARK.lower().encode() not in content.lower():
        return None
    try:
        shots = list(reader(as_text(path, content).replace("\r\n", "\n")))
    except (ValueError, LookupError, SyntaxError, TypeError, ZeroDivisionError) as error:
        raise InputError(f"{path}: its shots can't be read ({error}). Export it again.") from error
    return (
        pd.DataFrame(shots, columns=["film", "start_s", "end_s", "transition"]) if shots else None
    )


def _by_timecode(said: dict[str, str], start: str, end: str) -> Listed:
    rate = Fraction(said["rate"])
    start_s, end_s = (float(frames_since(said["origin"], tc, rate) / rate) for tc in (start, end))
    return said["film"], start_s, end_s, said.get("transition")


def _edl(text: str) -> Iterator[Listed]:
    event: list[str] = []
    for line in text.split("\n"):
        if line[:1].isdigit():
            event = line.split()
        elif line.startswith(f"* {MARK} ") and (said := read_note(line)):
            yield _by_timecode(said, event[-4], event[-3])


def _ale(text: str) -> Iterator[Listed]:
    titles, _, *rows = filter(None, text.partition("\nColumn\n")[2].split("\n"))
    for row in rows:
        cells = dict(zip(titles.split("\t"), row.split("\t"), strict=False))
        if said := read_note(cells.get(MARK.title())):
            yield _by_timecode(said, cells["Start"], cells["End"])


def _otio(text: str) -> Iterator[Listed]:
    import opentimelineio as otio

    timeline = otio.core.deserialize_json_from_string(text)
    for track in timeline.video_tracks() if isinstance(timeline, otio.schema.Timeline) else ():
        for clip in track.find_clips():
            if said := clip.metadata.get(MARK.lower()):
                used, whole = clip.trimmed_range(), clip.media_reference.available_range
                start_s = used.start_time.to_seconds()
                start_s -= whole.start_time.to_seconds() if whole else 0
                yield (
                    said["film"],
                    start_s,
                    start_s + used.duration.to_seconds(),
                    said.get("transition"),
                )


def _fcp(text: str) -> Iterator[Listed]:
    from filmgrammar.shots.timelines import fcp_sequence

    sequence, rate = fcp_sequence(text)
    for item in sequence.iterfind("media/video/track/clipitem"):
        if said := read_note(item.findtext("logginginfo/lognote")):
            # The sequence's frames may be coarser than the film's. The note is exact, unless
            # the clip has been trimmed since.
            times = []
            for tag, field in (("in", "start_s"), ("out", "end_s")):
                frame, exact_s = int(item.findtext(tag, "")), float(said[field])
                times.append(exact_s if frame == int(said[tag]) else float(frame / rate))
            yield said["film"], times[0], times[1], said.get("transition")


def _elan(text: str) -> Iterator[Listed]:
    from xml.etree.ElementTree import fromstring

    document = fromstring(text)
    film = read_note(document.findtext(f"HEADER/PROPERTY[@NAME='{MARK.lower()}']"))["film"]
    slots = {s.get("TIME_SLOT_ID"): s.get("TIME_VALUE", "") for s in document.iter("TIME_SLOT")}
    for shot in document.iterfind("TIER[@TIER_ID='shot']/ANNOTATION/ALIGNABLE_ANNOTATION"):
        start_s, end_s = (int(slots[shot.get(f"TIME_SLOT_REF{n}")]) / 1000 for n in (1, 2))
        named = CUE_TEXT.match(shot.findtext("ANNOTATION_VALUE", ""))
        yield film, start_s, end_s, named[1] if named else None


def _subtitles(text: str) -> Iterator[Listed]:
    film = read_note(text).get("film")
    for start, end, words in CUE.findall(text):
        if named := CUE_TEXT.match(words):
            yield film, clock_to_seconds(start), clock_to_seconds(end), named[1]


_READERS: dict[str, Callable[[str], Iterator[Listed]]] = {
    ".edl": _edl,
    ".ale": _ale,
    ".otio": _otio,
    ".xml": _fcp,
    ".eaf": _elan,
    ".vtt": _subtitles,
    ".srt": _subtitles,
}
SUFFIXES = tuple(_READERS)
