"""What a format can't hold, found from a table or, before any analysis, from the films."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.exports.wording import Shot
from filmgrammar.timecode import standard_rate
from filmgrammar.video.discover import Film

OF_ONE_FILM = (".eaf", ".srt", ".vtt")
BY_TIMECODE = (".ale", ".edl")
FASTEST_TIMECODE = 60
_INSTEAD = "Write .otio or .xml, which can hold it"


class CannotHoldError(Exception):
    """The cause and what to do, for the caller to put behind the output's name."""


def check_one_film(names: Sequence[str]) -> None:
    if len(names) > 1:
        raise CannotHoldError(
            f"this format holds one film, and there are {len(names)} ({names[0]}, {names[1]}"
            f"{', ...' if len(names) > 2 else ''}). Save a table, and write each film's file from "
            "it with `filmgrammar export TABLE --film NAME`."
        )


def one_film_in_order(shots: Sequence[Shot]) -> list[Shot]:
    """For the formats that lay shots over the film itself."""
    check_one_film([film for film, _ in dict.fromkeys((s.film, s.source) for s in shots)])
    ordered = sorted(shots, key=lambda shot: shot.start_s)
    for before, shot in pairwise(ordered):
        if shot.start_frame < before.end_frame:
            raise CannotHoldError(
                f"shots {before.shot} and {shot.shot} overlap, which this format can't show. "
                "Give one analysis of the film."
            )
    return ordered


def check_timecode_rates(films: Iterable[tuple[str, Fraction, bool]]) -> None:
    """Each film's name, its rate, and whether its frames keep to that rate."""
    names: dict[Fraction, str] = {}
    for name, rate, is_steady in films:
        standard = standard_rate(rate)
        if standard is None or standard > FASTEST_TIMECODE:
            raise CannotHoldError(
                f"{name} has {float(rate):.5g} frames a second, for which this format has no "
                f"timecode. {_INSTEAD}."
            )
        if not is_steady:
            raise CannotHoldError(
                f"{name} has a variable frame rate, so timecodes can't name its frames. "
                f"{_INSTEAD}, or convert the film to a constant rate."
            )
        names.setdefault(standard, name)
    if len(names) > 1:
        rates = " and ".join(f"{name} has {float(rate):.5g}" for rate, name in names.items())
        raise CannotHoldError(
            f"this format has one frame rate, but {rates}. {_INSTEAD}, or take one rate at a time, "
            f"with --rate {float(next(iter(names))):.5g} in `find` or `export`."
        )


def foresee(suffix: str, films: Sequence[Film]) -> None:
    """Raise now what the writer would raise after the analysis, as far as headers tell."""
    if suffix in OF_ONE_FILM:
        check_one_film([film.name for film in films])
    if suffix in BY_TIMECODE:
        from filmgrammar.video.probe import probe

        rates = []
        for film in films:
            with suppress(InputError, OSError):  # the analysis reports such a film
                if not (info := probe(film.path)).is_still:
                    rates.append((film.name, info.rate, not _drifts(film.path, info.rate)))
        check_timecode_rates(rates)


def _drifts(path: Path, rate: Fraction) -> bool:
    """Whether an MP4 or QuickTime index lists more or fewer frames than this rate would give."""
    from filmgrammar.video.container import open_video

    with open_video(path) as (container, stream):
        entries = stream.index_entries
        if not container.format.name.startswith("mov") or len(entries) < 2:
            return False
        span_s = (entries[-1].timestamp - entries[0].timestamp) * float(stream.time_base)
        surplus = len(entries) - 1 - span_s * float(rate)
        # An edit list may hide frames, and an interlaced film may list each field.
        is_plain = len(entries) == stream.frames and not any(e.is_discard for e in entries)
        return is_plain and abs(surplus) > 2 and abs(surplus / len(entries) - 0.5) > 0.01
