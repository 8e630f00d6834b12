"""The numbers that the Camera Branch reads.

None changes in a mirror. Playing backward negates those in `REVERSES` and keeps the others.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from filmgrammar.modalities.camera.fit import NOISE, Motion, fit_motion, least_squares
from filmgrammar.modalities.camera.path import CameraPath, background_weights, fit_background
from filmgrammar.modalities.camera.points import MAPS, Points, Sightings
from filmgrammar.modalities.camera.smoothing import smoothed

Named = Iterator[tuple[str, float]]

SPAN_S = 0.5
FAINT = 0.015  # picture widths: lengths enter linearly below this, and by their logarithm above


def measure(points: Points, step_s: float) -> tuple[CameraPath, dict[str, float]]:
    steps = len(points.ids)
    motion = fit_background(points)
    path = CameraPath.of(motion, step_s)
    span = int(np.clip(round(SPAN_S / step_s), 1, max(1, steps // 2)))
    slow = points.over(span)
    slow_motion = fit_background(slow)
    repeats = steps / span  # from one span's travel to the whole shot's
    whole = fit_motion(points.at, points.shift, points.followed.astype(np.float32))
    subject = fit_motion(slow.at, slow.shift, slow.followed * (slow.subject**2 + 1e-3))
    strays = background_weights(slow) * (1 - slow_motion.agreement)
    near = fit_motion(slow.at, slow.shift, strays)
    average = least_squares(slow.at, slow.shift, background_weights(slow))
    groups = {
        "path": _travel(path.steps.sum(axis=0)),
        "course": _course(path),
        "slow": _travel(CameraPath.of(slow_motion, 1).steps.mean(axis=0) * repeats),
        "steady": _travel(np.median(path.steps, axis=0) * steps),
        "whole": _travel(CameraPath.of(whole, 1).steps.sum(axis=0)),
        "subject": _travel(CameraPath.of(subject, 1).steps.mean(axis=0) * repeats),
        "near": _travel(CameraPath.of(near, 1).steps.mean(axis=0) * repeats),
        "average": _travel(CameraPath.of(Motion(*average, strays), 1).steps.mean(axis=0) * repeats),
        "travel": _travelling(slow, slow_motion, repeats),
        "field": _field(slow, slow_motion, repeats),
        "quick": _field(points, motion, steps),
        "against": _against(slow, slow_motion),
        "quick_against": _against(points, motion),
        "framing": _framing(points, path),
        "shot": _evidence(points, slow, steps * step_s),
    }
    named = {f"{group}.{name}": float(v) for group, items in groups.items() for name, v in items}
    return path, named


def _length(widths: float) -> float:
    return float(np.arcsinh(widths / FAINT)) / 2


def _mean(values: np.ndarray, weights: np.ndarray) -> float:
    return float((values * weights).sum() / (weights.sum() + 1e-9))


def _quantiles(values: np.ndarray, weights: np.ndarray, shares: list[float]) -> np.ndarray:
    if not weights.any():
        return np.zeros(len(shares))
    return np.quantile(values, shares, weights=weights.astype(float), method="inverted_cdf")


def _travel(total: np.ndarray) -> Named:
    sizes = np.abs(total)
    for name, size in zip(("x", "y", "zoom", "roll"), sizes, strict=True):
        yield name, _length(size)
    yield "growth", _length(total[2])
    shares = total[:3] / (sizes[:3].sum() + 2 * FAINT) * 2
    yield from (("x_share", abs(shares[0])), ("y_share", abs(shares[1])), ("in_share", shares[2]))


def _course(path: CameraPath) -> Named:
    """How the camera got there: straight or wandering, smoothly or trembling."""
    for name, gains in zip(("x", "y", "zoom"), path.reach, strict=True):
        yield f"{name}_reach", _length(gains.max())
        yield f"{name}_return", _length(gains.min())
    place = path.steps.cumsum(axis=0)
    times = np.linspace(-1, 1, len(place))[:, None]
    trend = np.hstack([times**0, times, times**2])
    bent = place - trend @ np.linalg.lstsq(trend, place)[0]
    tremor = bent - smoothed(bent, 0.15 / path.step_s, cv2.BORDER_REPLICATE)
    for name, rest in (("wander", bent), ("tremor", tremor)):
        x, y, zoom, roll = np.median(np.abs(rest), axis=0) * 20
        yield f"{name}_most", _length(max(x, y))
        yield f"{name}_least", _length(min(x, y))  # uneven frame rates jolt one axis only
        yield f"{name}_zoom", _length(zoom)
        yield f"{name}_roll", _length(roll)
    speeds = np.linalg.norm(path.steps[:, :2], axis=1)
    yield "straight", np.linalg.norm(place[-1, :2]) / (speeds.sum() + FAINT / 3)
    yield "zoom_straight", abs(place[-1, 2]) / (np.abs(path.steps[:, 2]).sum() + FAINT / 3)
    paces = np.linalg.norm(path.smooth[:, :3], axis=1) / path.step_s
    for share, pace in zip((10, 50, 90), np.percentile(paces, (10, 50, 90)), strict=True):
        yield f"pace_{share}", _length(pace)


def _field(points: Points, motion: Motion, repeats: float) -> Named:
    """What needs no fit to be right (how much stands still), and how well the fit explains."""
    size = np.abs(points.shift)
    background = background_weights(points)
    regions = {
        "all": points.followed,
        "scene": background,
        "edge": points.followed & (points.outward > 0.75),
        "centre": points.followed & (points.outward < 0.5),
    }
    for region, weights in regions.items():
        for share, value in zip(
            (10, 30, 60), _quantiles(size, weights, [0.1, 0.3, 0.6]), strict=True
        ):
            yield f"{region}_{share}", _length(value * repeats)
        yield f"{region}_agreement", 2 * _mean(motion.agreement, weights)
    still = points.followed & (size * repeats < FAINT)
    yield "still", 2 * still.mean()
    yield "still_extent", 4 * _mean(np.abs(points.at - _centre(points.at, still)), still)
    outward = (points.shift * points.at.conj()).real / (size * np.abs(points.at) + NOISE / 10)
    yield "outward", 2 * _mean(outward, background)
    heading = points.shift / (size + NOISE)
    yield "parallel", 2 * abs((heading * background).sum()) / (background.sum() + 1e-9)


def _centre(at: np.ndarray, weights: np.ndarray) -> complex:
    return complex(_mean(at.real, weights), _mean(at.imag, weights))


def _against(points: Points, motion: Motion) -> Named:
    """Each point's shift as a multiple of the background's: 0 is followed, above 1 is nearer."""
    expected = motion.at(points.at)
    power = np.abs(expected) ** 2
    ratio = points.shift * expected.conj() / (power + NOISE**2)
    telling = power / (power + (3 * NOISE) ** 2) * points.followed
    along, across = np.clip(ratio.real, -1, 3), np.clip(np.abs(ratio.imag), 0, 2)
    regions = {
        "person": points.person**2,
        "salient": points.salient**2,
        "centre": np.clip(0.7 - points.outward, 0, 1),
        "scene": background_weights(points),
    }
    for region, share in regions.items():
        weights = share * telling
        sure = weights.sum() / (weights.sum() + 0.5 * len(weights))
        low, middle, high = (_quantiles(along, weights, [0.15, 0.5, 0.85]) - 1) * sure
        yield from ((f"{region}_low", low), (f"{region}_mid", middle), (f"{region}_high", high))
        yield f"{region}_held", 2 * _mean(np.abs(ratio) < 0.55, weights) * sure
        yield f"{region}_across", 2 * _mean(across, weights) * sure
        lost = (points.ids >= 0) & ~points.followed
        yield f"{region}_astray", 2 * _mean(np.maximum(lost, 1 - motion.agreement), share)


def _travelling(points: Points, motion: Motion, repeats: float) -> Named:
    """A travelling camera moves near things more than far ones, all along lines that meet.

    Actors, water and leaves go their own ways instead, and do not keep to them.
    """
    weights, spreading = background_weights(points), {}
    for name, shift in (("raw", points.shift), ("rest", points.shift - motion.at(points.at))):
        size = np.abs(shift)
        heading = shift / (size + 2 * NOISE)
        lines = np.stack([heading.imag, -heading.real, 3 * (points.at * heading.conj()).imag], -1)
        fits = np.linalg.eigvalsh(np.einsum("spi,spj,sp->sij", lines, lines, weights)).sum(axis=0)
        yield f"{name}_meeting", -np.log((fits[0] + 0.01) / (fits.sum() + 0.1)) / 2
        lasting = (heading * weights).sum(axis=0)  # each cell's heading over the whole shot
        yield f"{name}_lasting", 2 * np.abs(lasting).sum() / (weights.sum() + 1e-9)
        yield f"{name}_size", _length(_quantiles(size, weights, [0.85])[0] * repeats)
        for side, half in (("left", points.at.real < 0), ("right", points.at.real >= 0)):
            spreading[side] = _mean(heading.real * np.sign(points.at.real), weights * half)
        both = min(spreading.values(), key=abs) * (spreading["left"] * spreading["right"] > 0)
        yield f"{name}.outward", 4 * both
        low, high = (_mean(size, weights * (points.at.imag * sign > 0)) for sign in (1, -1))
        yield f"{name}_lower", _length(low * repeats) - _length(high * repeats)
        yield f"{name}_sideways", 2 * abs(_mean(heading.real, weights))
        yield f"{name}_upright", 2 * abs(_mean(heading.imag, weights))


def _evidence(points: Points, slow: Points, duration_s: float) -> Named:
    """How much there was to go by."""
    present = points.ids >= 0
    yield "seconds", np.log1p(duration_s)
    yield "textured", 2 * present.mean()
    yield "followed", 2 * _mean(points.followed, present)
    yield "lasting", 2 * slow.followed.mean()
    yield "person", 3 * _mean(points.person, present)
    yield "salient", 3 * _mean(points.salient, present)


def _framing(points: Points, path: CameraPath) -> Named:
    """Where the maps put the subject. One too small or too quick to track still shows there."""
    travel = np.vstack([np.zeros(2), path.steps[:, :2].cumsum(axis=0)]) @ (1, 1j)
    for name, sightings in points.sightings.items():
        steps, centre, spread, area = (
            sightings.steps,
            sightings.centre,
            sightings.spread,
            sightings.area,
        )
        seen = area / (area + 0.005)
        yield f"{name}_seen", 2 * seen.mean()
        yield f"{name}_spread", 6 * _mean(spread, seen)
        yield f"{name}_off_centre", 6 * _mean(np.abs(centre), seen)
        both, camera, moved = seen[1:] * seen[:-1], np.diff(travel[steps]), np.diff(centre)
        power = (both * np.abs(camera) ** 2).sum() + FAINT**2
        yield (
            f"{name}_kept",
            np.clip((both * (moved + camera) * camera.conj()).real.sum() / power, -1, 2),
        )
        yield f"{name}_moved", _length(_mean(np.abs(moved), both))
        yield (
            f"{name}_change",
            2 * _mean(np.abs(np.diff(np.sqrt(area))) / np.sqrt(area.mean() + 0.005), both),
        )


def _names() -> tuple[str, ...]:
    nothing = np.zeros((1, 1), np.float32)
    place = nothing.astype(np.complex64)
    seen = dict.fromkeys(MAPS, Sightings(np.zeros(1, int), place[0], nothing[0], nothing[0]))
    points = Points(np.full((1, 1), -1), place, place, nothing > 0, nothing, nothing, 1.0, seen)
    return tuple(measure(points, 1.0)[1])


MEASURES = _names()
REVERSES = np.array([name.endswith((".growth", ".in_share", ".outward")) for name in MEASURES])
