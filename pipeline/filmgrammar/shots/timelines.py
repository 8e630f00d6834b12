"""The boundaries of a finished film, from the timeline it was cut on: EDL, OTIO or XML."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.sheet import Problems, as_text, read_bytes
from filmgrammar.timecode import timecode_to_frames

SUFFIXES = (".edl", ".otio", ".xml")
_TC = r"\d\d:\d\d:\d\d[:;.,]\d\d|\d\d;\d\d;\d\d;\d\d"
# OpenTimelineIO's own reader refuses overlapping events and unnamed transitions, which are common.
_EVENT = re.compile(
    rf"\d+\s+(?P<reel>.+?)\s+(?P<track>[AVB][A-Z0-9/]*|NONE)\s+(?P<how>C|D|W\d+|K ?[BO]?)?\s*"
    rf"(?:\(F\)\s*)?(?P<frames>\d+\s+)?(?:{_TC})\s+(?:{_TC})\s+(?P<start>{_TC})\s+(?P<end>{_TC})"
)


@dataclass
class Clip:
    start_s: float
    end_s: float
    transition: str = "cut"
    delay_s: float = 0  # from the clip's start to the middle of its transition


def read_timeline_file(path: Path, clock: Clock, first_timecode: str | None) -> dict[int, str]:
    """The first frame of each shot, and the transition into it."""
    content = read_bytes(path)
    if path.suffix.lower() == ".edl":
        # Clip names may be in any encoding, and none of them is needed.
        text = content.decode("ascii", "ignore")
        try:
            tracks = [_edl_clips(path, text, clock, first_timecode)]
        except ValueError as cause:
            raise InputError(
                f"{path}: {cause}. Check the timecode that the film starts at."
            ) from cause
    elif path.suffix.lower() == ".xml":
        tracks = _fcp_tracks(path, as_text(path, content))
    else:
        tracks = _otio_tracks(path, as_text(path, content))
    if not any(tracks):
        raise InputError(f"{path}: holds no video events. Export the timeline's video track.")
    end_s = max(clip.end_s for track in tracks for clip in track)
    if not clock.reaches(end_s):
        raise InputError(
            f"{path}: the timeline lasts {end_s:.3f} s, and the film only {clock.end_s:.3f} s. "
            "Give the film that was rendered from this timeline."
        )
    boundaries: dict[int, str] = {}
    for track in tracks:  # from the bottom up: a clip hides the boundaries under it
        for clip in track if boundaries else ():
            for frame in range(clock.frame_at(clip.start_s), clock.frame_at(clip.end_s)):
                boundaries.pop(frame, None)
        boundaries |= _boundaries(track, clock)
    return boundaries


def _boundaries(track: list[Clip], clock: Clock) -> dict[int, str]:
    boundaries, reached_s = {}, 0.0
    for clip in sorted(track, key=lambda clip: clip.start_s):
        if reached_s and clock.frame_at(clip.start_s) > clock.frame_at(reached_s):
            boundaries[clock.frame_at(reached_s)] = "cut"  # into a gap
        opens = clock.frame_at(clip.start_s) == 0
        boundaries[0 if opens else clock.frame_at(clip.start_s + clip.delay_s)] = clip.transition
        reached_s = max(reached_s, clip.end_s)
    return {clock.frame_at(reached_s): "cut"} | boundaries if track else {}


def _edl_events(path: Path, text: str, clock: Clock) -> list[tuple[re.Match[str], str, str]]:
    """The video events, each with its record timecodes."""
    # The first FCM line is about the timeline. Later ones are about single sources.
    mode = re.search(r"^\s*FCM:\s*(\w+)", text, re.MULTILINE | re.IGNORECASE)
    mark = ";" if mode and mode[1].upper() == "DROP" else ":"

    def checked(typed: str) -> str:
        timecode = f"{typed[:8]}{';' if typed[8] in ';,' else mark}{typed[9:]}"
        timecode_to_frames(timecode, clock.rate)
        return timecode

    events, problems = [], Problems()
    for line, row in enumerate(text.splitlines(), 1):
        event = _EVENT.match(row := row.strip()[:300])
        try:
            if event is None and re.match(rf"\d+\s.*(?:{_TC})", row):
                raise ValueError("not a CMX 3600 event with four timecodes. Export the EDL again")
            if event and re.search("[VB]", event["track"]) and not _is_key(event):
                events.append((event, checked(event["start"]), checked(event["end"])))
        except ValueError as cause:
            problems.add(path, line, cause)
    problems.check()
    return events


def _edl_clips(path: Path, text: str, clock: Clock, first_timecode: str | None) -> list[Clip]:
    if not (events := _edl_events(path, text, clock)):
        return []
    origin = first_timecode or _origin([(start, end) for _, start, end in events], clock)
    clips, from_black = [], False
    for event, start, end in events:
        clip = Clip(clock.since(origin, start), clock.since(origin, end))
        black = event["reel"].upper() in ("BL", "BLK", "BLACK")
        if (frames := int(event["frames"] or 0)) and event["how"] != "C":
            clip.transition = "fade" if black or from_black else "dissolve"
            clip.delay_s = float(frames // 2 / clock.rate)
        if clip.end_s > clip.start_s:
            clips.append(clip)
        from_black = black
    return clips


def _is_key(event: re.Match[str]) -> bool:
    """A title or a matte laid over the picture, which begins no shot."""
    return (event["how"] or "").replace(" ", "") in ("K", "KO")


def _origin(events: list[tuple[str, str]], clock: Clock) -> str:
    """The film's own first timecode if the events fit it, else the hour, else the first event."""
    starts = sorted(start for start, _ in events)
    if starts[0].startswith("00") and starts[-1].startswith("23"):  # across midnight
        starts = [start for start in starts if start >= "12"]
    for origin in (clock.start_timecode, f"{starts[0][:2]}:00:00{starts[0][8]}00"):
        if origin and all(clock.reaches(clock.since(origin, end)) for _, end in events):
            return origin
    return starts[0]


def _otio_tracks(path: Path, text: str) -> list[list[Clip]]:
    import opentimelineio as otio

    try:
        timeline = otio.core.deserialize_json_from_string(text)
        if not isinstance(timeline, otio.schema.Timeline):
            raise ValueError("it does not hold exactly one timeline")
        tracks = []
        for track in timeline.video_tracks():
            clips, at_s, transition, delay_s, from_gap = [], 0.0, "cut", 0.0, True
            for item in track if track.enabled else ():
                if isinstance(item, otio.schema.Transition):
                    transition = "fade" if from_gap else "dissolve"
                    delay_s = (item.out_offset - item.in_offset).to_seconds() / 2
                    continue
                end_s = at_s + item.duration().to_seconds()
                from_gap = isinstance(item, otio.schema.Gap) or not item.enabled
                if not from_gap:
                    clips.append(Clip(at_s, end_s, transition, delay_s))
                at_s, transition, delay_s = end_s, "cut", 0.0
            tracks.append(clips)
    except (ValueError, KeyError, otio.exceptions.OTIOError) as error:
        raise InputError(f"{path}: not a readable OTIO file ({error}). Export it again.") from error
    return tracks


def fcp_sequence(text: str) -> tuple[ElementTree.Element, Fraction]:
    """The one sequence of a Final Cut Pro 7 XML file, and its rate."""
    root = ElementTree.fromstring(text)
    sequences = root.findall("sequence") + root.findall(".//children/sequence")
    if root.tag != "xmeml" or len(sequences) != 1:
        raise ValueError("it is not Final Cut Pro 7 XML with exactly one sequence")
    rate = Fraction(int(sequences[0].findtext("rate/timebase", "")))
    is_ntsc = sequences[0].findtext("rate/ntsc", "").upper() == "TRUE"
    return sequences[0], rate * Fraction(1000, 1001) if is_ntsc else rate


def _fcp_tracks(path: Path, text: str) -> list[list[Clip]]:
    try:
        sequence, rate = fcp_sequence(text)
        tracks = sequence.iterfind("media/video/track")
        return [_fcp_clips(track, rate) for track in tracks if _is_enabled(track)]
    except (ValueError, SyntaxError, IndexError, ZeroDivisionError) as error:
        raise InputError(f"{path}: not a readable timeline ({error}). Export it again.") from error


def _fcp_clips(track: ElementTree.Element, rate: Fraction) -> list[Clip]:
    items = [item for item in track if item.tag in ("clipitem", "generatoritem", "transitionitem")]
    edges = [[int(item.findtext(tag, "")) for tag in ("start", "end")] for item in items]
    clips = []
    for at, (item, (start, end)) in enumerate(zip(items, edges, strict=True)):
        if item.tag == "transitionitem" or not _is_enabled(item):
            continue
        transition = "cut"
        if start < 0:  # an edge that lies under a transition is written as -1
            from_black = items[at - 1].findtext("alignment") == "start-black"
            start = edges[at - 1][0] if from_black else sum(edges[at - 1]) // 2
            transition = "fade" if from_black else "dissolve"
        if end < 0:
            to_black = items[at + 1].findtext("alignment") == "end-black"
            end = edges[at + 1][1] if to_black else sum(edges[at + 1]) // 2
        clips.append(Clip(float(start / rate), float(end / rate), transition))
    return clips


def _is_enabled(element: ElementTree.Element) -> bool:
    return element.findtext("enabled", "TRUE").upper() == "TRUE"
