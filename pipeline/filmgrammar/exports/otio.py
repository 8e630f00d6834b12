"""OpenTimelineIO: a clip for each shot, in its film's own rate, with its labels as metadata."""

from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
import pandas as pd
from opentimelineio.opentime import RationalTime, TimeRange

from filmgrammar.exports.sequence import Sequence
from filmgrammar.exports.source import Source, file_url
from filmgrammar.exports.wording import clip_name, label, one_line
from filmgrammar.shots.exported import MARK

METADATA = (
    *("film", "shot", "transition", "kind", "scale", "scale_confidence"),
    *("movement", "movement_confidence", "direction", "speed"),
)


def write_otio(table: pd.DataFrame, path: Path) -> None:
    sequence = Sequence(table)
    start = RationalTime(sequence.origin, float(sequence.rate))
    timeline = otio.schema.Timeline(sequence.name, global_start_time=start)
    pictures = otio.schema.Track("V1", kind=otio.schema.TrackKind.Video)
    sound = otio.schema.Track("A1", kind=otio.schema.TrackKind.Audio)
    has_sound = any(source.channels for source in sequence.sources)
    media = {source: _media(source) for source in sequence.sources}
    for event in sequence.events:
        source, shot = event.source, event.shot
        start_s, end_s = (Fraction(0), 1 / source.rate) if source.is_still else source.seconds(shot)
        parts = clip_name(shot), media[source], _range(source, start_s, end_s)
        if source.channels:
            sound.append(otio.schema.Clip(*parts))
        elif has_sound:
            sound.append(otio.schema.Gap(duration=parts[-1].duration))
        said = {name: value for name in METADATA if (value := getattr(shot, name)) is not None}
        clip = otio.schema.Clip(*parts, metadata={MARK.lower(): said})
        if words := label(shot):
            marked = TimeRange(clip.source_range.start_time)
            clip.markers.append(otio.schema.Marker(words, marked, otio.schema.MarkerColor.GREEN))
        pictures.append(clip)
    timeline.tracks.extend([pictures, sound] if has_sound else [pictures])
    path.write_bytes(f"{timeline.to_json_string(indent=1)}\n".encode())


def _media(source: Source) -> otio.schema.ExternalReference:
    whole = _range(source, Fraction(0), 1 / source.rate if source.is_still else source.end_s)
    media = otio.schema.ExternalReference(file_url(source.path), whole)
    media.name = one_line(source.path.name)
    return media


def _range(source: Source, start_s: Fraction, end_s: Fraction) -> TimeRange:
    """Whole frames at a constant rate. A variable one keeps its times, as parts of frames."""
    start, length = source.origin + start_s * source.rate, (end_s - start_s) * source.rate
    return TimeRange(*(RationalTime(float(f), float(source.rate)) for f in (start, length)))
