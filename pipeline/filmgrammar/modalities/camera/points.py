"""A shot's tracked points, with what the maps say lies under each."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from filmgrammar.frames.record import Record, spread_slots

MAPS = ("person", "saliency")
MAP_NEAR_S = 0.25  # a map says much about a point this near in time, and less further off


@dataclass(frozen=True)
class Sightings:
    """The subject in each of a shot's few maps."""

    steps: np.ndarray  # the nearest tracked picture
    centre: np.ndarray
    spread: np.ndarray
    area: np.ndarray  # as a share of the picture

    @classmethod
    def of(cls, record: Record, name: str) -> "Sightings":
        maps = (record[name][:, ::2, ::2] / np.float32(255)) ** 2
        count, rows, columns = maps.shape
        down, across = ((np.arange(side) - (side - 1) / 2) / columns for side in (rows, columns))
        places = across + 1j * down[:, None]
        share = maps / (maps.sum(axis=(1, 2), keepdims=True) + 1e-3)
        centre = (share * places).sum(axis=(1, 2))
        spread = (share * np.abs(places - centre[:, None, None])).sum(axis=(1, 2))
        return cls(_gaps_s(record, count).argmin(axis=0), centre, spread, maps.mean(axis=(1, 2)))


@dataclass(frozen=True)
class Points:
    """Arrays of (steps, cells). Places and shifts are complex, in picture widths."""

    ids: np.ndarray
    at: np.ndarray
    shift: np.ndarray  # 0 where the point was not followed
    followed: np.ndarray
    person: np.ndarray  # 0 to 1
    salient: np.ndarray  # 0 to 1
    height: float  # of the picture
    sightings: dict[str, Sightings]

    @classmethod
    def of(cls, record: Record) -> "Points":
        ids = record["track_id"].astype(np.intp)
        at, shift = (
            record[name].astype(np.float32).view(np.complex64)[..., 0]
            for name in ("track_at", "track_shift")
        )
        person, salient = (_under(record, name, ids, at) for name in MAPS)
        rows, columns = record["person"].shape[1:]
        followed = ~np.isnan(shift)
        gaps_s = np.diff(record["track_times"])[:, None]  # uneven where a film was skimmed
        shift = np.where(followed, shift, 0) / np.clip(gaps_s / gaps_s.mean(), 0.5, 2, dtype="f4")
        sightings = {name: Sightings.of(record, name) for name in MAPS}
        return cls(ids, at, shift, followed, person, salient, rows / columns, sightings)

    @cached_property
    def outward(self) -> np.ndarray:
        """0 at the picture's centre and 1 at its edge."""
        return 2 * np.maximum(np.abs(self.at.real), np.abs(self.at.imag) / self.height)

    @cached_property
    def subject(self) -> np.ndarray:
        return np.maximum(self.person, 0.8 * self.salient)

    def over(self, span: int) -> "Points":
        """The same points, followed over `span` steps at once. Slow moves show only so."""
        steps = len(self.ids)
        half_apart = np.linspace(0, steps - span, -(-2 * steps // span) - 1)
        starts = np.unique(half_apart.round().astype(int))
        visits = (self.ids * (steps + 1) + np.arange(steps)[:, None]).ravel()  # a track at a step
        order = visits.argsort()
        ids, shift, followed = self.ids[starts], self.shift[starts], self.followed[starts]
        for later in range(1, span):
            sought = ids * (steps + 1) + starts[:, None] + later
            found = order[np.searchsorted(visits, sought, sorter=order).clip(max=len(order) - 1)]
            followed &= (visits[found] == sought) & self.followed.ravel()[found]
            shift += self.shift.ravel()[found]
        at, person, salient = self.at[starts], self.person[starts], self.salient[starts]
        return Points(
            ids, at, shift * followed, followed, person, salient, self.height, self.sightings
        )


def track_mean(ids: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each point, the weighted mean of `values` over its whole track."""
    total, weight = (np.bincount(ids.ravel() + 1, w.ravel()) for w in (values * weights, weights))
    return (total / (weight + 1e-9))[ids + 1].astype(np.float32)


def _gaps_s(record: Record, maps: int) -> np.ndarray:
    """From each tracked picture to each map."""
    return np.abs(record["track_times"][:, None] - record["times"][spread_slots(record, maps)])


def _under(record: Record, name: str, ids: np.ndarray, at: np.ndarray) -> np.ndarray:
    """There are only a few maps a shot, so each track takes its value where it meets them."""
    maps = record[name]
    count, rows, columns = maps.shape
    reach = np.ones((max(1, columns // 40) * 2 + 1,) * 2, np.uint8)  # outlines move with a subject
    maps = np.stack([cv2.dilate(picture, reach) for picture in maps])
    gaps_s = _gaps_s(record, count)[:-1]
    row = np.clip(at.imag * columns + rows / 2, 0, rows - 1).astype(int)
    column = np.clip((at.real + 0.5) * columns, 0, columns - 1).astype(int)
    values = maps[gaps_s.argmin(axis=1)[:, None], row, column] / 255
    nearness = 1 / (1 + (gaps_s.min(axis=1) / MAP_NEAR_S) ** 2)
    return track_mean(ids, values, np.broadcast_to(nearness[:, None], ids.shape))
