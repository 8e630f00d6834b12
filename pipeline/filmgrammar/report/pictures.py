"""Small pictures of a table's shots, from the films that its `source` column names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import pandas as pd

from filmgrammar.cores import allowed_cores
from filmgrammar.errors import InputError
from filmgrammar.progress import say, track
from filmgrammar.report.seeker import SAME_S, Lost, Seeker
from filmgrammar.video.container import open_video
from filmgrammar.video.convert import Converter
from filmgrammar.video.decode import read_pictures
from filmgrammar.video.discover import STILL_SUFFIXES
from filmgrammar.video.probe import VideoInfo, probe
from filmgrammar.video.size import fitted_size

SPARE_PIXELS = 6e9  # decoded for one table, to get from key frames to the middles of shots
STRIPE_HEIGHT = 32
SHORTEST_STRIPE_S = 0.5
SAME_RATE = 1e-4  # 23.976 stands for 24000/1001
DARK = 12  # a mean level that may be the start of a fade
MISSING = "was not found"
CHANGED = "has changed since it was analysed"
UNREADABLE = "could not be read"
STRETCH = 250  # shots of one film that one thread reads
LISTED = 5  # films named in warnings

Shot = Any  # a row of the table, as `itertuples` gives it


@dataclass
class Glimpse:
    thumbnail: np.ndarray  # upright RGB
    stripes: np.ndarray  # (STRIPE_HEIGHT, parts, 3): each equal part of the shot as one column


@dataclass
class FilmPictures:
    """One file's shots by their places in the table, or else why there are none."""

    source: str
    glimpses: dict[int, Glimpse] = field(default_factory=dict)
    fault: str | None = None
    origin_s: float = 0.0  # of the first picture, on the clock that a browser plays by


def thumbnails(table: pd.DataFrame, long_side: int = 240) -> Iterator[np.ndarray | None]:
    """An upright RGB picture from inside each row's shot. None where its film is not to be had."""
    found = {
        row: glimpse.thumbnail
        for film in film_pictures(table, long_side)
        for row, glimpse in film.glimpses.items()
    }
    return map(found.get, range(len(table)))


def film_pictures(table: pd.DataFrame, long_side: int, stripes: int = 0) -> Iterator[FilmPictures]:
    """Each file's pictures. Long shots are seen more than once, about `stripes` times in all."""
    lengths = table["end_s"] - table["start_s"]
    stripe_s = max(SHORTEST_STRIPE_S, lengths.sum() / stripes) if stripes else np.inf
    table = table.assign(parts=(lengths / stripe_s).round().clip(lower=1).astype(int))
    films: dict[str, list[Shot]] = {}
    for shot in table.reset_index(drop=True).fillna({"source": ""}).itertuples():
        films.setdefault(shot.source, []).append(shot)
    spare = SPARE_PIXELS / max(1, table["parts"].sum())
    threads, faults = max(1, allowed_cores() // max(1, len(films))), 0
    read_film = partial(_read, long_side=long_side, spare_pixels=spare, threads=threads)
    with ThreadPool(allowed_cores()) as pool:
        for film in track(pool.imap(read_film, films.values()), "pictures", len(films)):
            if film.fault and (faults := faults + 1) <= LISTED:
                name = film.source or films[""][0].film
                say(f"warning: {name}: the film {film.fault}, so its shots have no pictures.")
            yield film
    if faults > LISTED:
        say(f"warning: {faults - LISTED} more films have no pictures.")


def barcode(
    spans: Sequence[tuple[float, float, np.ndarray]], end_s: float, width: int
) -> np.ndarray:
    """RGBA of the stripes of (start, end, stripes) from 0 to `end_s`, clear between shots."""
    code = np.zeros((STRIPE_HEIGHT, width, 4), np.uint8)
    for start_s, stop_s, stripes in spans:
        left = min(width - 1, round(start_s / end_s * width))
        columns = max(1, min(width, round(stop_s / end_s * width)) - left)
        chosen = np.arange(columns) * stripes.shape[1] // columns
        code[:, left : left + columns, :3] = stripes[:, chosen]
        code[:, left : left + columns, 3] = 255
    lit = np.flatnonzero(np.percentile(code[:, code[0, :, 3] > 0, :3], 95, axis=(1, 2)) > DARK)
    return code[lit[0] : lit[-1] + 1] if len(lit) else code  # without the black bars


def _read(shots: list[Shot], long_side: int, spare_pixels: float, threads: int) -> FilmPictures:
    shots = sorted(shots, key=lambda shot: shot.start_s)
    path, film = Path(shots[0].source), FilmPictures(shots[0].source)
    try:
        if not path.is_file():
            return FilmPictures(film.source, fault=MISSING)
        sizes = {shot.source_bytes for shot in shots if pd.notna(shot.source_bytes)}
        rates = {Fraction(shot.rate) for shot in shots if pd.notna(shot.rate)}
        if sizes - {path.stat().st_size}:
            return FilmPictures(film.source, fault=CHANGED)
        if path.suffix.lower() not in STILL_SUFFIXES:
            info = probe(path)
            if any(abs(rate / info.rate - 1) > SAME_RATE for rate in rates):
                return FilmPictures(film.source, fault=CHANGED)
            seek = partial(_by_seeking, film, info, long_side=long_side, spare_pixels=spare_pixels)
            stretches = [shots[at : at + STRETCH] for at in range(0, len(shots), STRETCH)]
            with ThreadPool(min(threads, len(stretches))) as pool:
                pool.map(seek, stretches, chunksize=1)
        _by_counting(film, [shot for shot in shots if shot.Index not in film.glimpses], long_side)
    except (InputError, OSError):
        return FilmPictures(film.source, fault=UNREADABLE)
    return film if len(film.glimpses) == len(shots) else FilmPictures(film.source, fault=CHANGED)


def _by_seeking(
    film: FilmPictures, info: VideoInfo, shots: list[Shot], long_side: int, spare_pixels: float
) -> None:
    convert = Converter(info, fitted_size(info.width, info.height, long_side))
    reach_s = spare_pixels / (info.width * info.height) / float(info.rate)
    cuts = {shot.start_frame for shot in shots if str(shot.transition) == "cut"}
    with open_video(info.path) as (container, stream), suppress(Lost, av.FFmpegError):
        seeker = Seeker(container, stream)
        film.origin_s, shown = seeker.origin_s, None
        for shot in shots:
            first_s, last_s = _clear_of_transitions(shot, cuts)
            stripes = []
            for part in range(shot.parts):
                time_s = shot.start_s + (part + 0.5) / shot.parts * (shot.end_s - shot.start_s)
                window = first_s, min(max(time_s, first_s), last_s), last_s
                if (frame := seeker.frame(*window, reach_s)) is not shown:
                    shown, rgb = frame, convert(frame)
                if part == shot.parts // 2:
                    if rgb.mean() < DARK and str(shot.kind) != "black":
                        rgb = convert(shown := seeker.frame(*window, np.inf))
                    thumbnail = rgb
                stripes.append(_stripe(rgb))
            film.glimpses[shot.Index] = Glimpse(thumbnail, np.hstack(stripes))


def _clear_of_transitions(shot: Shot, cuts: set[int]) -> tuple[float, float]:
    """When a frame may start that shows this shot alone. A dissolve is divided at its middle."""
    length_s = shot.end_s - shot.start_s
    margin_s = min(1.0, length_s / 3) if shot.end_frame - shot.start_frame > 3 else 0
    first_s = shot.start_s + (0 if shot.start_frame in cuts else margin_s)
    return first_s, shot.end_s - max(0 if shot.end_frame in cuts else margin_s, 2 * SAME_S)


def _by_counting(film: FilmPictures, shots: list[Shot], long_side: int) -> None:
    """The slow way, for a still and for a film whose timestamps are missing or start anew."""
    if not shots:
        return
    middles: dict[int, list[Shot]] = {}
    for shot in shots:
        middles.setdefault((shot.start_frame + shot.end_frame - 1) // 2, []).append(shot)
    wanted = sorted(middles)
    for index, time_s, rgb in read_pictures(Path(film.source), long_side=long_side, wanted=wanted):
        for shot in middles[index]:
            if shot.start_s - SAME_S <= time_s < shot.end_s:
                film.glimpses[shot.Index] = Glimpse(rgb, _stripe(rgb))


def _stripe(rgb: np.ndarray) -> np.ndarray:
    column = cv2.reduce(rgb, 1, cv2.REDUCE_AVG)
    return cv2.resize(column, (1, STRIPE_HEIGHT), interpolation=cv2.INTER_AREA)
