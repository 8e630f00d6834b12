"""Final Cut Pro 7 XML, which Premiere Pro and DaVinci Resolve import.

OpenTimelineIO's writer states no picture size, links no sound, and counts a clip's in and out
in its film's frames. Both programs count them in the sequence's.
"""

from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from filmgrammar.exports.markup import DECLARATION, element, fields
from filmgrammar.exports.sequence import Event, Sequence
from filmgrammar.exports.source import Source, file_url
from filmgrammar.exports.wording import caption, clip_name, label, one_line
from filmgrammar.progress import say
from filmgrammar.shots.exported import note


class Track(NamedTuple):
    """Sound has a track for each channel. Premiere joins the two sides of a pair again."""

    first: int  # the number of the mono channel, or of the pair's left one, in the file
    width: int  # 1 for mono, 2 for a pair
    side: int

    @property
    def kind(self) -> str:
        return "Stereo" if self.width == 2 else "Mono"


def write_fcp(table: pd.DataFrame, path: Path) -> None:
    sequence = Sequence(table)
    for source in sequence.sources:
        if not source.is_counted and not source.is_still:
            say(f"{source.film} has a variable or odd rate, so XML rounds its cuts to a frame.")
    top = element(
        "sequence",
        fields(name=sequence.name, duration=sequence.frames),
        _rate(sequence.rate),
        _timecode(sequence.rate, sequence.timecode(), sequence.origin),
        _Media(sequence).markup(),
        id="sequence-1",
    )
    path.write_bytes(f"{DECLARATION}<!DOCTYPE xmeml>\n{element('xmeml', top, version=4)}".encode())


class _Media:
    def __init__(self, sequence: Sequence) -> None:
        self.sequence = sequence
        self.tracks_of = {source: _tracks(source) for source in sequence.sources}
        tracks = sorted({track for own in self.tracks_of.values() for track in own})
        self.numbers = {track: number for number, track in enumerate(tracks, 1)}
        self.pictures: list[str] = []
        self.sound: dict[Track, list[str]] = {track: [] for track in tracks}
        self.files: dict[Source, str] = {}
        for event in sequence.events:
            self._lay(event)

    def markup(self) -> str:
        size = element("format", _picture(self.sequence.rate, self.sequence.size))
        tracks = [
            element(
                "track",
                *items,
                fields(outputchannelindex=track.side + 1),
                currentExplodedTrackIndex=track.side,
                totalExplodedTrackCount=track.width,
                premiereTrackType=track.kind,
            )
            for track, items in self.sound.items()
        ]
        mix = fields(numOutputChannels=2) + element("format", _sound(48000))
        audio = element("audio", mix, *tracks) if tracks else ""
        return element("media", element("video", size, element("track", *self.pictures)), audio)

    def _lay(self, event: Event) -> None:
        source, rate, number = event.source, self.sequence.rate, len(self.pictures) + 1
        length = max(source.frame_at(source.end_s, rate), event.source_out)
        shared = fields(name=clip_name(event.shot), enabled="TRUE", duration=length) + _rate(rate)
        shared += fields(start=event.record_in, end=event.record_out, **_used(event))
        shared += fields(stillframe="TRUE") if source.is_still else ""
        is_new = source not in self.files
        file_id = self.files.setdefault(source, f"file-{len(self.files) + 1}")
        same_file = element("file", id=file_id)

        ids = {
            track: f"clipitem-{number}-{self.numbers[track]}" for track in self.tracks_of[source]
        }
        links = _link(f"clipitem-{number}", "video", 1, number) if ids else ""
        for track, name in ids.items():
            pair = {"groupindex": track.first} if track.width == 2 else {}
            links += _link(name, "audio", self.numbers[track], len(self.sound[track]) + 1, **pair)
        file = _file(source, file_id) if is_new else same_file
        item = element("clipitem", shared, file, _labels(event), links, id=f"clipitem-{number}")
        self.pictures.append(item)
        for track, name in ids.items():
            children = shared, same_file, _channel(track), links
            item = element("clipitem", *children, id=name, premiereChannelType=track.kind.lower())
            self.sound[track].append(item)


def _tracks(source: Source) -> list[Track]:
    tracks: list[Track] = []
    for channels, _ in source.header.sound:
        first = len(tracks) + 1
        for at in range(channels):
            tracks.append(Track(first, 2, at) if channels == 2 else Track(first + at, 1, 0))
    return tracks


def _used(event: Event) -> dict[str, int]:
    return {"in": event.source_in, "out": event.source_out}


def _link(name: str, kind: str, track: int, place: int, **pair: int) -> str:
    where = fields(linkclipref=name, mediatype=kind, trackindex=track, clipindex=place, **pair)
    return element("link", where)


def _labels(event: Event) -> str:
    shot, words, told = event.shot, label(event.shot), caption(event.shot)
    times = {"start_s": shot.start_s, "end_s": shot.end_s, **_used(event)}
    exact = note(shot.film, **times, transition=shot.transition)
    logged = element("logginginfo", fields(description=told, shottake=shot.shot, lognote=exact))
    marker = fields(name=words, comment=told, **_used(event) | {"out": -1})
    return logged + element("marker", marker) if words else logged


def _file(source: Source, file_id: str) -> str:
    picture = _picture(source.rate, source.header.size) if source.header.is_read else ""
    sound = [element("audio", _sound(hz), fields(channelcount=n)) for n, hz in source.header.sound]
    return element(
        "file",
        fields(name=one_line(source.path.name), pathurl=file_url(source.path, "localhost")),
        _rate(source.rate),
        fields(duration=max(source.frame_at(source.end_s, source.rate), 1)),
        _timecode(source.rate, source.timecode(), source.origin),
        element("media", element("video", picture), *sound),
        id=file_id,
    )


@cache
def _channel(track: Track) -> str:
    return element("sourcetrack", fields(mediatype="audio", trackindex=track.first + track.side))


@cache
def _rate(rate: Fraction) -> str:
    ntsc = "FALSE" if rate.denominator == 1 else "TRUE"
    return element("rate", fields(timebase=round(rate), ntsc=ntsc))


def _timecode(rate: Fraction, text: str, frame: int) -> str:
    counting = "DF" if ";" in text else "NDF"
    return element(
        "timecode", _rate(rate), fields(string=text, frame=frame, displayformat=counting)
    )


def _picture(rate: Fraction, size: tuple[int, int]) -> str:
    shape = fields(width=size[0], height=size[1], anamorphic="FALSE", pixelaspectratio="square")
    return element("samplecharacteristics", _rate(rate), shape)


def _sound(samples: int) -> str:
    return element("samplecharacteristics", fields(depth=16, samplerate=samples))
