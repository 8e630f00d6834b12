"""A table's shots laid end to end, which is what the formats of editing programs hold."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

import pandas as pd

from filmgrammar.exports.limits import check_timecode_rates
from filmgrammar.exports.source import Source, warn_of_unread
from filmgrammar.exports.wording import Shot, one_line, shots_of
from filmgrammar.shots.exported import note
from filmgrammar.timecode import frames_to_timecode

PLAIN_RATE = Fraction(25)  # where no film gives one


@dataclass(frozen=True)
class Event:
    """All in frames of the sequence. Out points are exclusive."""

    shot: Shot
    source: Source
    source_in: int  # from the film's first picture
    source_out: int
    record_in: int  # from the sequence's start

    @property
    def record_out(self) -> int:
        return self.record_in + self.source_out - self.source_in

    @property
    def timecodes(self) -> tuple[str, str]:
        """For a film of the sequence's rate."""
        return self.source.timecode(self.source_in), self.source.timecode(self.source_out)

    @property
    def timecode_note(self) -> str:
        film, rate, origin = self.shot.film, self.source.rate, self.source.timecode()
        return note(film, rate=rate, origin=origin, transition=self.shot.transition)


class Sequence:
    """It has the rate that most of the screen time has. One film lends it its start timecode."""

    def __init__(self, table: pd.DataFrame, *, by_timecode: bool = False) -> None:
        shots, films = shots_of(table), defaultdict(list)
        for shot in shots:
            films[shot.film, shot.source].append(shot)
        sources = {key: Source(own) for key, own in films.items()}
        self.sources = list(sources.values())
        if by_timecode:
            moving = (source for source in self.sources if not source.is_still)
            check_timecode_rates((s.film, s.own_rate, s.is_steady) for s in moving)
        warn_of_unread(self.sources)

        screen_s = {
            source: sum(shot.end_s - shot.start_s for shot in films[key]) * (not source.is_still)
            for key, source in sources.items()
        }
        rates: dict[Fraction, float] = defaultdict(float)
        for source, seconds in screen_s.items():
            rates[source.rate] += seconds
        self.rate = max(rates, key=lambda rate: rates[rate], default=PLAIN_RATE)
        for source in self.sources:
            if source.is_still:
                source.rate, source.origin, source.drop = self.rate, 0, False
        peers = (source for source in self.sources if source.rate == self.rate)
        main = max(peers, key=lambda source: screen_s[source], default=None)
        alone = main if len(sources) == 1 else None
        self.name = one_line(alone.film) if alone else f"{len(sources)} films"
        self.origin = alone.origin if alone else 0
        self.drop = bool(main and main.drop)
        self.size = main.header.size if main else (1920, 1080)

        self.events: list[Event] = []
        self.frames = 0
        for shot in shots:
            source = sources[shot.film, shot.source]
            start, end = (source.frame_at(time_s, self.rate) for time_s in source.seconds(shot))
            end = start + 1 if source.is_still else max(end, start + 1)
            self.events.append(Event(shot, source, start, end, self.frames))
            self.frames += end - start

    def timecode(self, frame: int = 0) -> str:
        return frames_to_timecode(self.origin + frame, self.rate, drop=self.drop)
