"""New shots from old ones, by changing their tracks. They stay in their film's fold.

A real static shot brings what rendering lacks (actors who bend, water, leaves, a codec's noise),
and the virtual camera adds a known move to it.
"""

import numpy as np

from filmgrammar.frames.record import Entries, Record
from filmgrammar.render.moves import log_uniform, random_move, wander

ADDED_MOVES = ("push", "pull", "shake", "pan", "tilt")
LOCKED_OFF = 0.015  # picture widths that a static shot may drift and still take a new move
HELD_MOVES = ("push", "pull", "pan", "tilt", "boom")
MOST_HELD_STEPS = 300
TRACKS = ("track_id", "track_at", "track_shift")
PACES = {"static": (0.6, 1.1), "shake": (0.9, 2.5)}


def with_move(record: Record, movement: str, rng: np.random.Generator) -> Entries:
    times = record["track_times"]
    camera = random_move(rng, movement, len(times), 1 / np.diff(times).mean(), plain=False).camera
    focal = camera.focal.mean()
    aim = camera.angles[:, :2] * focal + camera.position[:, :2] / 1.5
    zoom = np.log(camera.focal) + camera.position[:, 2] / focal / 1.5
    return _along(record, np.column_stack([aim, zoom, camera.angles[:, 2]]))


def varied(record: Record, movement: str, rng: np.random.Generator) -> Entries:
    """The same shot in a worse print, slower or faster, and at times from a steady hand."""
    if movement in HELD_MOVES and rng.random() < 0.25:
        record = _held(record, log_uniform(rng, 0.5, 12))
    elif movement == "static" and rng.random() < 0.1:
        record = _held(record, log_uniform(rng, 2, 12))
    elif rng.random() < 0.35:  # a sway that is too slow and small to count as shake or as a move
        times = record["track_times"]
        sway = wander(rng, len(times), 0.5 / np.diff(times).mean(), 4) * (1, 1, 0.4, 0.7)
        record = _along(record, sway / np.ptp(sway, axis=0).max() * rng.uniform(0.005, 0.03))
    shift = record["track_shift"].astype(np.float32)
    shift *= log_uniform(rng, *PACES.get(movement, (0.85, 1.6)))
    shift += rng.normal(size=shift.shape) * log_uniform(rng, 0.01, 0.15) / 320
    shift[rng.random(shift.shape[:2]) < log_uniform(rng, 0.003, 0.1)] = np.nan
    pace = log_uniform(rng, 0.75, 1.33)
    maps = {name: record[name] * (rng.random() > 0.15) for name in ("person", "saliency")}
    clocks = {name: record[name] * pace for name in ("times", "track_times")}
    return {**record, **maps, **clocks, "track_shift": shift}


def jolted(record: Record, rng: np.random.Generator) -> Entries:
    """A short stretch from a camera in the thick of the action, which lurches and loses points."""
    steps = min(len(record["track_id"]), int(rng.integers(8, 24)))
    part = {name: record[name][:steps] for name in TRACKS}
    part["track_times"] = record["track_times"][: steps + 1]
    lurch = wander(rng, steps + 1, log_uniform(rng, 0.6, 2.5), 4) * log_uniform(rng, 0.01, 0.06)
    lurch += np.outer(np.linspace(0, 1, steps + 1), rng.normal(size=4)) * lurch.std() * 1.5
    shaken = _along({**record, **part}, lurch * rng.uniform(0.4, 1.2, 4))
    shift = shaken["track_shift"]
    shift += rng.normal(size=shift.shape) * log_uniform(rng, 0.1, 1) / 320
    shift[rng.random(shift.shape[:2]) < rng.random((steps, 1)) * rng.uniform(0.1, 1)] = np.nan
    return shaken


def _held(record: Record, longer: float) -> Entries:
    """The camera comes to rest, and stays for `longer` times the shot's own length."""
    times = record["track_times"]
    extra = min(MOST_HELD_STEPS, round(longer * len(times)))
    last = {name: record[name][-1:].repeat(extra, 0) for name in TRACKS}
    last["track_shift"] *= 0
    last["track_times"] = times[-1] + np.diff(times).mean() * np.arange(1, extra + 1)
    held = {name: np.concatenate([record[name], more]) for name, more in last.items()}
    return {**record, **held}


def _along(record: Record, path: np.ndarray) -> Entries:
    """`path` has right, down, zoom and roll for each tracked picture."""
    steps = np.diff(path, axis=0)[:, None]
    at = record["track_at"].astype(np.float32)
    added = steps[..., 2:3] * at + steps[..., 3:] * at[..., ::-1] * (-1, 1) - steps[..., :2]
    return {**record, "track_shift": record["track_shift"] + added}
