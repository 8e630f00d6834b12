"""What looks like a boundary and isn't one, and what hides a true one."""

import cv2
import numpy as np

from filmgrammar.render.moves import log_uniform
from filmgrammar.shots.cuts.features import SIZE
from recipes.cuts.editing import HEIGHT, WIDTH, Rng, X, Y, random_text
from recipes.cuts.reel import CUT, NONE, Reel


def with_events(rng: Rng, reel: Reel, elsewhere: np.ndarray) -> None:
    """Add flashes, things that cross the lens and the like, some of them right on a cut."""
    cuts = np.flatnonzero(reel.targets() == CUT)
    for _ in range(rng.poisson(len(reel) / 70)):
        event = EVENTS[rng.choice(len(EVENTS), p=CHANCES)]
        start = int(rng.integers(len(reel)))
        if event in (_flash, _strobe) and len(cuts) and rng.random() < 0.35:
            start = max(0, rng.choice(cuts) - rng.integers(3))
        pictures = reel.pictures[start:]
        event(rng, pictures, elsewhere[rng.integers(len(elsewhere))].astype(np.float32))
        np.clip(pictures[:80], 0, 255, pictures[:80])


def _blob(rng: Rng, size: float) -> np.ndarray:
    distance = np.hypot(X - rng.uniform(-1, 1), (Y - rng.uniform(-1, 1)) / 2)
    return np.exp(-((distance / size) ** 2))[..., None].astype(np.float32)


def _cloud(rng: Rng, cells: int) -> np.ndarray:
    coarse = rng.random((cells // 2 + 1, cells), np.float32)
    return cv2.resize(coarse, SIZE, interpolation=cv2.INTER_CUBIC)[..., None]


def _light(rng: Rng, pictures: np.ndarray, envelope: np.ndarray) -> None:
    reach = _blob(rng, log_uniform(rng, 0.5, 5)) * (1 - rng.uniform(0, 0.6) * _cloud(rng, 8))
    if rng.random() < 0.2:  # a rolling shutter catches a flash in part of the frame
        reach = reach * (rng.choice([-1, 1]) * Y > rng.uniform(-0.6, 0.4))[..., None]
    colour = (1 - rng.uniform(0, 1, 3) * rng.choice([0.15, 0.9])).astype(np.float32)
    gain, veil = log_uniform(rng, 0.3, 4), log_uniform(rng, 5, 300)
    for picture, strength in zip(pictures, envelope.tolist(), strict=False):
        picture += (picture * gain + veil) * (reach * colour * strength)


def _flash(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    tail = np.exp(-np.arange(1, 16) / log_uniform(rng, 0.2, 4))
    rise = [rng.uniform(0.1, 0.6)] * (rng.random() < 0.3)
    _light(rng, pictures, np.concatenate([rise, np.ones(rng.choice([1, 1, 2, 3, 4])), tail]))


def _strobe(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    frames, period = np.arange(rng.integers(8, 60)), rng.integers(2, 9)
    on = frames % period < rng.integers(1, period) if rng.random() < 0.6 else rng.random(60) < 0.3
    if rng.random() < 0.3:  # the strobe is the only light
        pictures[: len(on)][~on[: len(pictures)]] *= log_uniform(rng, 0.08, 0.5)
    _light(rng, pictures, on * rng.uniform(rng.choice([0.3, 1]), 1, len(on)))


def _relight(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    """A lamp is switched, or the exposure follows the scene."""
    length = rng.integers(20, 80)
    rise, fall = log_uniform(rng, 0.7, 15), log_uniform(rng, 0.7, 15)
    share = np.minimum(np.minimum(np.arange(length) / rise, np.arange(length)[::-1] / fall), 1)
    change = log_uniform(rng, 0.3, 2.2) * rng.uniform(0.8, 1.2, 3).astype(np.float32) - 1
    field = _blob(rng, log_uniform(rng, 0.8, 6)) * change
    for picture, amount in zip(pictures, share.tolist(), strict=False):
        picture *= 1 + field * amount


def _explosion(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    length, growth = rng.integers(10, 45), log_uniform(rng, 1, 8)
    core, billows = _blob(rng, log_uniform(rng, 0.4, 1.2)), _cloud(rng, 12)
    colour = np.array([90, 190, 255] if rng.random() < 0.7 else [rng.uniform(120, 255)] * 3, "f4")
    for age, picture in enumerate(pictures[:length]):
        billows = 0.7 * np.roll(billows, -1, 0) + 0.3 * _cloud(rng, 12)
        heat = min((age + 1) / growth, 1) * (1 - age / length)
        cover = np.clip(5 * heat * core * billows - 0.2, 0, 1)
        picture += (colour * (0.3 + 1.6 * billows) - picture) * cover + 40 * heat


def _crossing(rng: Rng, pictures: np.ndarray, other: np.ndarray) -> None:
    """Something near the lens passes, out of focus, and may hide everything for a moment."""
    length, half = int(log_uniform(rng, 5, 30)), log_uniform(rng, 0.25, 1.3)
    skin = cv2.GaussianBlur(other, (0, 0), rng.uniform(1, 5)) * log_uniform(rng, 0.1, 1)
    across = (X if rng.random() < 0.8 else Y) * rng.choice([-1, 1]) + Y * rng.uniform(-0.3, 0.3)
    across = across[..., None].astype(np.float32) + 0.4 * (_cloud(rng, 3) - 0.5)
    soft, places = log_uniform(rng, 0.04, 0.4), np.linspace(-1.4 - half, 1.4 + half, length)
    for picture, place in zip(pictures, places.tolist(), strict=False):
        cover = np.clip((half - np.abs(across - place)) / soft + 0.5, 0, 1)
        picture += (np.roll(skin, int(place * WIDTH / 2), 1) - picture) * cover


def _caption(rng: Rng, pictures: np.ndarray, other: np.ndarray) -> None:
    """Subtitles, a title over the picture, a name on a band, or an inset."""
    top = rng.uniform(0.65, 0.85) if rng.random() < 0.6 else rng.uniform(0.1, 0.5)
    cover = random_text(rng, int(rng.integers(1, 3)), log_uniform(rng, 0.35, 1.3), top)
    ink = np.broadcast_to(rng.uniform(180, 255, 3).astype("f4"), other.shape)
    if rng.random() < 0.45:
        band = np.zeros_like(cover)
        row, left = int(top * HEIGHT) - 1, rng.integers(WIDTH // 2) * (rng.random() < 0.6)
        band[row : row + rng.integers(5, 13), left : left + rng.integers(20, 70)] = 1
        ground = other if rng.random() < 0.4 else rng.uniform(0, 220, 3).astype(np.float32)
        ink, cover = ground + (ink - ground) * cover, band * rng.uniform(0.7, 1)
    length, ease = rng.integers(15, 80), 1 if rng.random() < 0.6 else rng.integers(3, 16)
    for age, picture in enumerate(pictures[:length]):
        picture += (ink - picture) * (cover * float(min(age + 1, length - age, ease) / ease))


def _defocus(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    blurs = np.hanning(rng.integers(10, 60))[1:-1] * log_uniform(rng, 0.5, 3) + 0.1
    for picture, blur in zip(pictures, blurs, strict=False):
        picture[:] = cv2.GaussianBlur(picture, (0, 0), blur)


def _jolt(rng: Rng, pictures: np.ndarray, _: np.ndarray) -> None:
    """The picture or a part of it leaps a little between two frames, as drawings change pose."""
    part = np.minimum(3 * _blob(rng, log_uniform(rng, 0.3, 2))[..., 0], 1)
    columns, rows = np.meshgrid(np.arange(WIDTH, dtype="f4"), np.arange(HEIGHT, dtype="f4"))
    leap, hold = log_uniform(rng, 0.8, 3), rng.integers(2, 14)
    for age, picture in enumerate(pictures[: rng.integers(8, 60)]):
        if age % hold == 0:
            across, down = (rng.uniform(-1, 1, 2) * leap).tolist()
            sources = columns + part * across, rows + part * down
        picture[:] = cv2.remap(picture, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


EVENTS = (_flash, _strobe, _relight, _explosion, _crossing, _caption, _defocus, _jolt)
CHANCES = (0.2, 0.07, 0.11, 0.09, 0.18, 0.16, 0.09, 0.1)


def retimed(rng: Rng, reel: Reel) -> Reel:
    """Backward, skimmed like a large film, or with frames held as in transfers and cartoons."""
    frames = np.arange(len(reel))
    way = rng.choice(["plain", "skimmed", "repeated", "stalled"], p=[0.45, 0.26, 0.17, 0.12])
    if way == "skimmed":
        steps = np.where(rng.random(len(reel)) < rng.uniform(0.4, 1), 2, 1)
        frames = (steps + (rng.random(len(reel)) < rng.choice([0, 0.3]))).cumsum()
        frames = frames[frames < len(reel)]
    elif way == "repeated":
        hold = rng.choice([1.2, 1.25, 1.5, 2, 2, 2.5, 3, 4])
        slowed = (frames / hold).astype(int)
        frames = slowed if rng.random() < 0.4 else (slowed * hold).astype(int)
    elif way == "stalled":
        frames = frames[rng.random(len(reel)) > rng.choice([0, 0.1, 0.6])]
        holds = np.where(rng.random(len(frames)) < 0.08, rng.integers(2, 20, len(frames)), 1)
        frames = frames.repeat(np.where(reel.states[frames] == NONE, holds, 1))
        frames = np.pad(frames, 30, "edge")
    return reel[frames[:: -1 if rng.random() < 0.3 else 1]]


def aged(rng: Rng, pictures: np.ndarray) -> np.ndarray:
    """The pictures as uint8, perhaps dark, washed out, barred, or with an old print's faults."""
    count = len(pictures)
    old = rng.random() < 0.17
    if rng.random() < (0.6 if old else 0.07):
        pictures = pictures[..., 1:2] * rng.uniform(0.9, 1, 3).astype(np.float32)
    gain = np.full(
        (count, 1, 1, 1), log_uniform(rng, 0.12, 1.3) if rng.random() < 0.35 else 1, "f4"
    )
    if old:
        gain *= 1 + log_uniform(rng, 0.01, 0.15) * rng.standard_normal(gain.shape, np.float32)
    pictures = pictures * gain + (log_uniform(rng, 3, 50) if rng.random() < 0.2 else 0)
    if old:
        _wear(rng, pictures)
    if old or rng.random() < 0.3:
        grain = rng.standard_normal((count, HEIGHT, WIDTH, 1), np.float32)
        pictures += grain * log_uniform(rng, 0.3, 5 if old else 1.5)
    if rng.random() < 0.12:
        pictures += (230 - pictures) * random_text(rng, 1, 0.5, rng.choice([0.03, 0.85]))
    if rng.random() < 0.2:
        bar, level = rng.integers(2, 6), rng.choice([0, 0, 0, 14])
        if rng.random() < 0.6:
            pictures[:, :bar] = pictures[:, -bar:] = level
        else:
            pictures[:, :, : 3 * bar] = pictures[:, :, -3 * bar :] = level
    return np.clip(pictures + 0.5, 0, 255).astype(np.uint8)


def _wear(rng: Rng, pictures: np.ndarray) -> None:
    """Weave in the gate, scratches, dust and blotches."""
    weave, dirt = log_uniform(rng, 0.03, 0.5), log_uniform(rng, 0.05, 1)
    for picture in pictures:
        shift = np.column_stack([np.eye(2), rng.normal(size=2) * weave])
        picture[:] = cv2.warpAffine(picture, shift, SIZE, borderMode=cv2.BORDER_REPLICATE)
        for _ in range(rng.poisson(dirt)):
            picture[:, rng.integers(WIDTH)] += rng.uniform(-40, 70)
        for _ in range(rng.poisson(dirt)):
            picture += _blob(rng, log_uniform(rng, 0.02, 0.2)) * rng.uniform(-150, 150)
