"""Camera paths for the eight movements, and how the subject travels meanwhile.

At the middle of a shot the camera is at the origin and the subject's plane at z = focal, so
that one world unit there is one frame width.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from filmgrammar.render.take import CameraPath

# The whole move, in frame widths (or as the log of the magnification): faint, plain, most.
AMOUNTS = {
    "push": (0.05, 0.18, 0.7),
    "pull": (0.05, 0.18, 0.7),
    "pan": (0.05, 0.2, 1.1),
    "tilt": (0.045, 0.12, 0.6),
    "boom": (0.12, 0.2, 0.6),
    "follow": (0.12, 0.3, 1.3),
    "shake": (0.004, 0.008, 0.025),
    "static": (0.001, 0.001, 0.015),
}


@dataclass(frozen=True)
class Move:
    camera: CameraPath
    subject: np.ndarray  # (frames, 3): the subject's travel from where it was framed


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def wander(rng: np.random.Generator, frames: int, smooth: float, axes: int = 3) -> np.ndarray:
    """Noise of unit spread that changes over about `smooth` frames: (frames, axes)."""
    margin = int(4 * smooth) + 1
    noise = gaussian_filter1d(rng.normal(size=(frames + 2 * margin, axes)), smooth, axis=0)
    noise = noise[margin:-margin] * max(1.0, 2 * np.sqrt(np.pi) * smooth) ** 0.5
    return noise - noise.mean(axis=0)


def random_move(
    rng: np.random.Generator, movement: str, frames: int, rate: float, *, plain: bool
) -> Move:
    """A `plain` move is unmistakable. Others may be faint, brief, handheld or impure."""
    faint, clear, most = AMOUNTS[movement]
    amount = log_uniform(rng, clear, (clear + most) / 2) if plain else log_uniform(rng, faint, most)
    if movement != "shake":
        amount = min(amount, 0.9 * frames / rate)
    focal = log_uniform(rng, max(0.9, amount * 1.4), 3.0)
    progress = _progress(rng, frames, brief=not plain and movement != "follow")
    travel = amount * progress * rng.choice([-1, 1])
    position, angles, subject = (np.zeros((frames, 3)) for _ in range(3))
    zoom = np.zeros(frames)

    if movement in ("push", "pull"):
        growth = amount * progress * (1 if movement == "push" else -1)
        if rng.random() < 0.35:
            zoom = growth
        else:
            position[:, 2] = focal * (1 - np.exp(-growth * (1 if plain else 1.3)))
    elif movement == "pan" and not plain and rng.random() < 0.35:
        position[:, 0] = travel * 1.5
    elif movement in ("pan", "static"):
        angles[:, 0] = travel / focal
    elif movement == "tilt":
        angles[:, 1] = travel / focal
    elif movement == "boom":
        position[:, 1] = travel
        angles[:, 1] = -travel / focal * (0 if plain else rng.uniform(0, 0.6))
    elif movement == "follow":
        way = 0.0 if plain else rng.random()
        if way < 0.4:  # alongside
            position[:, 0] = subject[:, 0] = travel * 1.5
        elif way < 0.7:  # turning after it
            angles[:, 0] = travel / focal
            subject[:, 0] = np.tan(angles[:, 0]) * focal
        else:  # ahead of it or behind it
            position[:, 2] = subject[:, 2] = travel * focal
        subject[:, :2] += wander(rng, frames, rate / 2, 2) * rng.uniform(0, 0.01 if plain else 0.05)

    tremor = amount if movement == "shake" else 0.0
    if not plain and movement not in ("static", "shake"):
        if rng.random() < (0.6 if movement == "follow" else 0.25):
            tremor = min(log_uniform(rng, 0.001, 0.015), amount / 25)
        stray = rng.normal(size=4) * amount * rng.uniform(0, 0.22) * (rng.random(4) < 0.6)
        angles += np.outer(_progress(rng, frames, brief=False), stray[:3] / (focal, focal, 3))
        zoom = zoom + stray[3] * progress
    if tremor:
        quick = wander(rng, frames, rate * log_uniform(rng, 0.03, 0.06 if plain else 0.2))
        slow = wander(rng, frames, rate * 0.5) * (0 if plain else rng.uniform(0, 1.2))
        angles += (quick + slow) * tremor / (focal, focal, 1.5)
    return Move(CameraPath(position, angles, focal * np.exp(zoom)), subject)


def _progress(rng: np.random.Generator, frames: int, *, brief: bool) -> np.ndarray:
    """How far the move has come at each frame, from -0.5 to 0.5."""
    time = np.linspace(0, 1, frames)
    if brief and rng.random() < 0.25:
        share = rng.uniform(0.25, 0.8)
        time = np.clip((time - rng.uniform(0, 1 - share)) / share, 0, 1)
    eased = (time * time * (3 - 2 * time), time**2, 1 - (1 - time) ** 2)[rng.integers(3)]
    blend = rng.random()
    return blend * eased + (1 - blend) * time - 0.5
