"""Final Cut Pro 7 XML, which Premiere Pro and DaVinci Resolve import.

OpenTimelineIO's writer states no picture size, links no sound, and counts a clip's in and out
in its film's frames. Both programs count them in the sequence's.
"""

from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pandas as pd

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


def write_fcp(table: pd.DataFrame, path: Path) -> None:
    sequence = Sequence(table)
    for source in sequence.sources:
        if not source.is_counted and not source.is_still:
            say(f"{source.film} has a variable or odd rate, so XML rounds its cuts to a frame.")
    root = Element("xmeml", version="4")
    top = SubElement(root, "sequence", id="sequence-1")
    _fill(top, name=sequence.name, duration=sequence.frames)
    _rate(top, sequence.rate)
    _timecode(top, sequence.rate, sequence.timecode(), sequence.origin)
    _Media(SubElement(top, "media"), sequence).lay()
    indent(root, " ")
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n'
    path.write_bytes(f"{head}{tostring(root, 'unicode')}\n".encode())


class _Media:
    def __init__(self, media: Element, sequence: Sequence) -> None:
        self.sequence = sequence
        video = SubElement(media, "video")
        _picture(SubElement(video, "format"), sequence.rate, sequence.size)
        self.pictures = SubElement(video, "track")
        self.files: dict[Source, int] = {}
        self.sound: dict[Track, tuple[int, Element]] = {}
        if tracks := sorted({track for source in sequence.sources for track in _tracks(source)}):
            audio = _fill(SubElement(media, "audio"), numOutputChannels=2)
            _sound(SubElement(audio, "format"), 48000)
            for number, track in enumerate(tracks, 1):
                kind = {
                    "currentExplodedTrackIndex": str(track.side),
                    "totalExplodedTrackCount": str(track.width),
                    "premiereTrackType": "Stereo" if track.width == 2 else "Mono",
                }
                self.sound[track] = number, SubElement(audio, "track", kind)

    def lay(self) -> None:
        laid: dict[Track, int] = defaultdict(int)
        for number, event in enumerate(self.sequence.events, 1):
            items = [self._item(self.pictures, f"clipitem-{number}", event)]
            _describe(items[0], event)
            links: list[dict[str, object]] = [
                {"mediatype": "video", "trackindex": 1, "clipindex": number}
            ]
            for track in _tracks(event.source):
                (index, element), laid[track] = self.sound[track], laid[track] + 1
                items.append(item := self._item(element, f"clipitem-{number}-{index}", event))
                item.set("premiereChannelType", "stereo" if track.width == 2 else "mono")
                channel = track.first + track.side
                _fill(SubElement(item, "sourcetrack"), mediatype="audio", trackindex=channel)
                links.append({"mediatype": "audio", "trackindex": index, "clipindex": laid[track]})
                links[-1] |= {"groupindex": track.first} if track.width == 2 else {}
            for item in items if len(items) > 1 else ():
                for other, link in zip(items, links, strict=True):
                    _fill(SubElement(item, "link"), linkclipref=other.get("id"), **link)
        for track, (_, element) in self.sound.items():
            _fill(element, outputchannelindex=track.side + 1)

    def _item(self, track: Element, name: str, event: Event) -> Element:
        source, rate = event.source, self.sequence.rate
        is_new = source not in self.files
        number = self.files.setdefault(source, len(self.files) + 1)
        item = SubElement(track, "clipitem", id=name)
        length = max(source.frame_at(source.end_s, rate), event.source_out)
        _fill(item, name=clip_name(event.shot), enabled="TRUE", duration=length)
        _rate(item, rate)
        _fill(item, start=event.record_in, end=event.record_out)
        _fill(item, **{"in": event.source_in, "out": event.source_out})
        if source.is_still:
            _fill(item, stillframe="TRUE")
        file = SubElement(item, "file", id=f"file-{number}")
        if is_new:
            _file(file, source)
        return item


def _tracks(source: Source) -> list[Track]:
    tracks: list[Track] = []
    for channels, _ in source.header.sound:
        first = len(tracks) + 1
        for at in range(channels):
            tracks.append(Track(first, 2, at) if channels == 2 else Track(first + at, 1, 0))
    return tracks


def _describe(item: Element, event: Event) -> None:
    shot = event.shot
    exact = {"film": shot.film, "start_s": shot.start_s, "end_s": shot.end_s}
    exact |= {"in": event.source_in, "out": event.source_out, "transition": shot.transition}
    logging = SubElement(item, "logginginfo")
    _fill(logging, description=caption(shot), shottake=shot.shot, lognote=note(**exact))
    if words := label(shot):
        place = {"in": event.source_in, "out": -1}
        _fill(SubElement(item, "marker"), name=words, comment=caption(shot), **place)


def _file(file: Element, source: Source) -> None:
    _fill(file, name=one_line(source.path.name), pathurl=file_url(source.path, "localhost"))
    _rate(file, source.rate)
    _fill(file, duration=max(source.frame_at(source.end_s, source.rate), 1))
    _timecode(file, source.rate, source.timecode(), source.origin)
    media = SubElement(file, "media")
    video = SubElement(media, "video")
    if source.header.is_read:
        _picture(video, source.rate, source.header.size)
    for channels, samples in source.header.sound:
        audio = SubElement(media, "audio")
        _sound(audio, samples)
        _fill(audio, channelcount=channels)


def _fill(parent: Element, **children: object) -> Element:
    for tag, value in children.items():
        SubElement(parent, tag).text = str(value)
    return parent


def _rate(parent: Element, rate: Fraction) -> None:
    ntsc = "FALSE" if rate.denominator == 1 else "TRUE"
    _fill(SubElement(parent, "rate"), timebase=round(rate), ntsc=ntsc)


def _timecode(parent: Element, rate: Fraction, text: str, frame: int) -> None:
    _rate(timecode := SubElement(parent, "timecode"), rate)
    _fill(timecode, string=text, frame=frame, displayformat="DF" if ";" in text else "NDF")


def _picture(parent: Element, rate: Fraction, size: tuple[int, int]) -> None:
    _rate(samples := SubElement(parent, "samplecharacteristics"), rate)
    _fill(samples, width=size[0], height=size[1], anamorphic="FALSE", pixelaspectratio="square")


def _sound(parent: Element, samples: int) -> None:
    _fill(SubElement(parent, "samplecharacteristics"), depth=16, samplerate=samples)
