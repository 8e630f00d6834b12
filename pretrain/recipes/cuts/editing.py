"""Joining shots by cuts, dissolves, wipes and fades at known frames."""

import string

import cv2
import numpy as np

from filmgrammar.render.moves import log_uniform, wander
from filmgrammar.shots.cuts.features import SIZE, shrink
from recipes.cuts.footage import LARGE, Footage
from recipes.cuts.reel import DISSOLVE, FADE, NONE, UNSURE, Reel

Rng = np.random.Generator
WIDTH, HEIGHT = SIZE
X, Y = np.meshgrid(np.linspace(-1, 1, WIDTH, dtype="f4"), np.linspace(-1, 1, HEIGHT, dtype="f4"))
PAIRINGS = {"any": 0.45, "same scene": 0.37, "closer": 0.07, "jump": 0.05, "card": 0.06}


def edited_reel(rng: Rng, footage: Footage, frames: int) -> Reel:
    """Shots of one film, so that the reel belongs to that film's fold."""
    spans = footage.spans
    chances = np.sqrt([min(end - start, 200) for start, end in spans])
    span = rng.choice(len(spans), p=chances / chances.sum())
    pictures, position = _shot(rng, footage, spans[span], 60)
    reel, next_gradual = _single(pictures, 0), False
    while len(reel) < frames:
        pairing = rng.choice(list(PAIRINGS), p=list(PAIRINGS.values()))
        gradual = next_gradual and pairing not in ("jump", "closer")
        next_gradual = rng.random() < 0.35
        room = gradual + next_gradual
        length = int(log_uniform(rng, 35 * room, 160) if room else log_uniform(rng, 3, 130))
        last_span, start = span, None
        if pairing == "any":
            span = rng.choice(len(spans), p=chances / chances.sum())
        elif pairing == "same scene":
            span = (span + rng.choice([-3, -2, -1, 1, 2, 3])) % len(spans)
        elif pairing == "closer":
            start = position
        zoom = log_uniform(rng, 1.3, 2.2) if pairing == "closer" else 1.0
        if pairing == "card":
            pictures = _card(rng, length)
        else:
            pictures, position = _shot(rng, footage, spans[span], length, start, zoom)
        shot = _single(pictures, reel.shots[-1] + 1)
        alike = abs(span - last_span) in (0, 2) and pairing != "card"
        if not _tell_apart(reel.pictures, pictures, alike=alike):
            shot.states[0] = UNSURE
        elif gradual and not alike:
            reel = (_dissolved if rng.random() < 0.6 else _faded)(rng, reel, shot)
            continue
        reel = _spliced(reel, shot)
    return reel


def _shot(
    rng: Rng,
    footage: Footage,
    span: tuple[int, int],
    length: int,
    start: int | None = None,
    zoom: float = 1.0,
) -> tuple[np.ndarray, int]:
    """Pictures from the span, played back and forth if it is short, and the last one's number."""
    first, room = span[0], span[1] - span[0] - 1
    length = min(length, 3 * room)
    speed = rng.choice([1, 2, 3], p=[0.8, 0.15, 0.05])
    offset = rng.integers(max(1, room - length * speed)) if start is None else start - first
    numbers = first + room - np.abs((offset + np.arange(length) * speed) % (2 * room) - room)
    if zoom > 1 or rng.random() < 0.4:
        return _reframed(rng, footage.large[numbers], zoom), numbers[-1]
    return footage.reel.pictures[numbers].astype(np.float32), numbers[-1]


def _reframed(rng: Rng, large: np.ndarray, zoom: float) -> np.ndarray:
    """A closer framing, or the camera whipped aside, shaken or zoomed hard, with motion blur."""
    count = len(large)
    path = np.zeros((count, 3))  # across and down in frame widths, and log zoom
    path += (*rng.uniform(-0.4, 0.4, 2) * (1 - 1 / zoom) * (1, 0.5), np.log(zoom))
    burst = np.exp(-(((np.arange(count) - rng.uniform(0, count)) / log_uniform(rng, 2, 9)) ** 2))
    move = rng.choice(["whip", "shake", "zoom", "pan", "glide", "glide"]) if zoom == 1 else None
    heading = rng.choice([-1, 1]) * np.array([(1, 0.1), (0.1, 0.6)][int(rng.random() < 0.25)])
    if move == "whip":
        path[:, :2] += np.outer(burst.cumsum(), heading) * log_uniform(rng, 0.05, 0.35)
    elif move == "pan":
        path[:, :2] += np.outer(np.arange(count), heading) * log_uniform(rng, 0.005, 0.08)
    elif move == "shake":
        strength = log_uniform(rng, 0.005, 0.04) * (burst[:, None] if rng.random() < 0.5 else 1)
        path += wander(rng, count, log_uniform(rng, 0.5, 2)) * strength
    elif move == "glide":  # slow enough to pass for a blend
        smooth = log_uniform(rng, 6, 30)
        path += wander(rng, count, smooth) * smooth * log_uniform(rng, 0.002, 0.02) * (1, 0.5, 2)
        path[:, 2] += rng.uniform(0, 0.8) - path[:, 2].min()
    elif move == "zoom":
        path[:, 2] += (burst.cumsum() / burst.sum() * rng.uniform(0.2, 0.9))[:: rng.choice([-1, 1])]
    smears = np.abs(np.diff(path[:, :2], axis=0, prepend=path[:1, :2])) * rng.uniform(0.1, 0.7)
    centre, pictures = np.array(LARGE) / 2, []
    for picture, (x, y, closer), smear in zip(large, path, smears * LARGE[0], strict=True):
        scale = np.exp(-closer)
        shift = centre * (1 - scale) + np.array([x, y]) * LARGE[0]
        seen = cv2.warpAffine(
            picture,
            np.column_stack([np.eye(2) * scale, shift]),
            LARGE,
            flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REFLECT,
        )
        pictures.append(shrink(cv2.blur(seen, (int(smear[0]) + 1, int(smear[1]) + 1))))
    return np.array(pictures, np.float32)


def random_text(rng: Rng, lines: int, size: float, top: float) -> np.ndarray:
    """How much of each tiny pixel some centred lines of letters cover."""
    sheet = np.zeros((4 * HEIGHT, 4 * WIDTH), np.uint8)
    for line in range(lines):
        letters = rng.choice(list(string.ascii_letters + " " * 8), int(rng.uniform(5, 13) / size))
        text, font, stroke = "".join(letters), cv2.FONT_HERSHEY_DUPLEX, 1 + int(size * 1.5)
        (width, height), _ = cv2.getTextSize(text, font, size, stroke)
        origin = (4 * WIDTH - width) // 2, int(top * 4 * HEIGHT + height * (1 + 1.6 * line))
        cv2.putText(sheet, text, origin, font, size, (255,), stroke, cv2.LINE_AA)
    return shrink(sheet)[..., None] / np.float32(255)


def _card(rng: Rng, length: int) -> np.ndarray:
    """A title, or plain black."""
    ground = rng.uniform(0, 255, 3) * (rng.random() < 0.25)
    text = random_text(
        rng, int(rng.integers(4)), log_uniform(rng, 0.4, 1.1), rng.uniform(0.2, 0.45)
    )
    return np.repeat([ground + text * (240 * (ground.mean() < 150) - ground)], length, 0).astype(
        "f4"
    )


def _tell_apart(first: np.ndarray, second: np.ndarray, *, alike: bool) -> bool:
    """Whether a viewer would see a cut. Within one set-up it must stand out from the motion."""
    steps = np.abs(np.diff(np.concatenate([first[-2:], second[:2]]), axis=0)).mean((1, 2, 3))
    return bool(steps[1] > (8 + 2.5 * max(steps[0], steps[2]) if alike else 2))


def _single(pictures: np.ndarray, number: int) -> Reel:
    return Reel(pictures, np.full(len(pictures), number), np.full(len(pictures), NONE))


def _spliced(*reels: Reel) -> Reel:
    parts = zip(*((reel.pictures, reel.shots, reel.states) for reel in reels), strict=True)
    return Reel(*map(np.concatenate, parts))


def _free_frames(reel: Reel) -> int:
    """How many of the last frames are clear of the transition before them."""
    taken = np.flatnonzero((reel.shots != reel.shots[-1]) | (reel.states != NONE))
    return max(0, len(reel) - (taken[-1] if len(taken) else 0) - 6)


def _ramp(rng: Rng, length: int) -> np.ndarray:
    ramp = np.arange(1, length + 1, dtype=np.float32) / (length + 1)
    if rng.random() < 0.3:
        ramp = ramp * ramp * (3 - 2 * ramp)
    return (ramp ** (log_uniform(rng, 0.6, 1.7) if rng.random() < 0.3 else 1))[:, None, None, None]


def _marked(length: int, state: int) -> np.ndarray:
    """A transition's faint ends may be called either way."""
    states = np.full(length, UNSURE)
    states[length // 6 : length - length // 6] = state
    return states


def _dissolved(rng: Rng, reel: Reel, shot: Reel) -> Reel:
    wanted = log_uniform(rng, *rng.choice([(2, 12), (10, 30), (28, 80)], p=[0.25, 0.42, 0.33]))
    length = min(int(wanted), _free_frames(reel), len(shot) - 4)
    if length < 2:
        return _spliced(reel, shot)
    style = rng.choice(["mix", "light", "additive", "wipe"], p=[0.76, 0.09, 0.07, 0.08])
    length = min(length, 28) if style == "wipe" else length
    old, new, share = reel.pictures[-length:], shot.pictures[:length], _ramp(rng, length)
    if style == "wipe":
        angle, soft = rng.integers(8) * np.pi / 4, log_uniform(rng, 0.02, 0.25)
        order = np.hypot(X, Y / 2) if rng.random() < 0.25 else X * np.cos(angle) + Y * np.sin(angle)
        order = ((order - order.min()) / np.ptp(order)).astype(np.float32)[..., None]
        share = np.clip((share * (1 + soft) - order) / soft, 0, 1)
    if style == "light":
        mixed = np.sqrt(old**2 * (1 - share) + new**2 * share)
    elif style == "additive":
        mixed = np.minimum(old * np.minimum(2 - 2 * share, 1) + new * np.minimum(2 * share, 1), 255)
    else:
        mixed = old + (new - old) * share
    between = Reel(mixed, shot.shots[:length], _marked(length, DISSOLVE))
    return _spliced(reel[:-length], between, shot[length:])


def _faded(rng: Rng, reel: Reel, shot: Reel) -> Reel:
    """Through black or white. A long hold is a shot of its own, and either side may be a cut."""
    level = 255.0 if rng.random() < 0.2 else 0.0
    usual = log_uniform(rng, 3, 45)
    out, into = (int(usual * rng.uniform(0.7, 1.3)) * (rng.random() < 0.85) for _ in range(2))
    out, into = min(out, _free_frames(reel)), min(into, max(0, len(shot) - 4))
    hold = int(log_uniform(rng, 0.7, 5) if rng.random() < 0.55 else log_uniform(rng, 8, 50))
    blank = _single(np.full((hold, HEIGHT, WIDTH, 3), level, np.float32), shot.shots[0])
    shot.shots += 1
    for part, frames, turn in ((reel, out, -1), (shot, into, 1)):
        if frames:
            pictures, share = part.pictures[::turn][:frames], _ramp(rng, frames)
            if rng.random() < 0.2:  # as on film, where the shadows go first
                pictures += (1 - share) * (level - 127.5) * 2 * np.ptp(pictures) / 255
                np.clip(pictures, 0, 255, pictures)
            else:
                pictures += (level - pictures) * (1 - share)
            part.states[::turn][:frames] = _marked(frames, FADE)
    if hold < 6 and (out or into):
        blank.states[:] = FADE if out and into else UNSURE
        if out and into:
            reel.states[len(reel) - out // 2 :] = shot.states[: into // 2] = FADE
    return _spliced(reel, blank, shot)
