"""What the network sees of a frame: how alike the pictures before and after it are.

It never sees the pictures themselves, so it can't learn what its training films look like.
"""

from functools import cache

import cv2
import numpy as np

from filmgrammar.shots.cuts.matching import FLAT, Textures, quartiles

SIZE = (64, 32)  # width and height, whatever the film's proportions
GAPS = (1, 2, 4, 8, 16, 32)  # frames between the two pictures of a pair
FINE_GAPS = (1, 2)
REACH = max(GAPS) // 2
BLACK_LEVEL = 12  # mean luma
BAR_LEVEL = 5  # rows and columns no brighter than this are black bars

LUMA_BINS = (np.sqrt(np.arange(256) / 256) * 24).astype(np.uint8)
CHROMA_BINS = np.digitize(np.arange(256) - 128, [-28, -13, -4, 4, 13, 28]).astype(np.uint8)


def shrink(bgr: np.ndarray) -> np.ndarray:
    return cv2.resize(bgr, SIZE, interpolation=cv2.INTER_AREA)


def describe(pictures: np.ndarray) -> np.ndarray:
    """A row of features for each of the tiny BGR pictures but the first and last REACH."""
    frames = _Frames(pictures)
    count = len(pictures) - 2 * REACH

    def at(offset: int) -> slice:
        return slice(REACH + offset, REACH + offset + count)

    columns = [frames.levels[:, at(0)], frames.shares[:, at(0)]]
    for gap in GAPS:
        before, after = at(gap // 2 - gap), at(gap // 2)
        columns += [_differences(frames, before, after), frames.coarse.costs(before, after)]
        if gap in FINE_GAPS:
            columns.append(frames.fine.costs(before, after))
        if gap > 1:
            columns.append(_blending(frames, before, at(0), after))
    return np.ascontiguousarray(np.concatenate(columns).T, np.float32)


def is_black(features: np.ndarray) -> np.ndarray:
    return features[:, 0] < np.log(BLACK_LEVEL + 2)


class _Frames:
    """All that is worked out once for each picture."""

    def __init__(self, pictures: np.ndarray) -> None:
        count, height, width, _ = pictures.shape
        stacked = cv2.cvtColor(pictures.reshape(-1, width, 3), cv2.COLOR_BGR2YCrCb)
        planes = cv2.split(stacked)
        halves = [cv2.resize(p, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for p in planes]
        full = planes[0].reshape(count, height, width)
        half = halves[0].reshape(count, height // 2, width // 2)
        rows, columns = _inside(full.max(2)), _inside(full.max(1))
        fine, strength, fine_edges = _texture(full, rows, columns)
        rows, columns = rows[:, ::2] * rows[:, 1::2], columns[:, ::2] * columns[:, 1::2]
        coarse, _, coarse_edges = _texture(half, rows, columns)
        self.fine, self.coarse = Textures(fine, (2, 1), 8), Textures(coarse, (4, 2), 4)

        inside = (rows[:, :, None] * columns[:, None]).reshape(count, -1)
        self.luma = half.reshape(count, -1).astype(np.float32)
        chroma = np.hstack([plane.reshape(count, -1) for plane in halves[1:]])
        self.chroma = chroma.astype(np.float32) - 128
        self.shape, mean, contrast = _standardised(self.luma, inside)
        self.tint, _, colour = _standardised(self.chroma, np.tile(inside, 2))
        self.detail = _standardised(fine.reshape(count, -1).astype(np.float32) - FLAT)[0]
        levels = [mean + 2, contrast + 0.5, fine_edges + 0.1, coarse_edges + 0.1, colour + 0.5]
        self.levels = np.log(levels)
        self.block_edges = np.log(strength[:, 4::8, 4::8].reshape(count, -1) + 0.2)
        self.shares = np.stack([(self.luma < 12).mean(1), (self.luma > 230).mean(1)])

        luma_bins = cv2.LUT(halves[0], LUMA_BINS)
        red, blue = (cv2.LUT(plane, CHROMA_BINS) for plane in halves[1:])
        self.luma_histogram = _root_histograms(luma_bins.reshape(count, -1), 24)
        colours = (luma_bins // 6 * 49 + red * 7 + blue).reshape(count, -1)
        self.colour_histogram = _root_histograms(colours, 4 * 49)


def _differences(frames: _Frames, before: slice, after: slice) -> np.ndarray:
    def unlike(unit: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(1 - _dot(unit[before], unit[after]), 0) + 0.01)

    change = cv2.absdiff(frames.luma[before], frames.luma[after])
    blocks = np.sort(change @ _block_averager(), 1)
    amounts = [
        blocks.mean(1),
        blocks[:, blocks.shape[1] // 4],
        blocks[:, -blocks.shape[1] // 4],
        cv2.absdiff(frames.chroma[before], frames.chroma[after]).mean(1),
    ]
    units = frames.shape, frames.tint, frames.detail, frames.luma_histogram, frames.colour_histogram
    steps = np.arcsinh(20 * (frames.levels[:3, after] - frames.levels[:3, before]))
    return np.vstack([np.log(np.add(amounts, 0.2)), *map(unlike, units), steps])


def _blending(frames: _Frames, before: slice, middle: slice, after: slice) -> np.ndarray:
    """In a dissolve or a fade, the middle picture is a mix of the other two, all over.

    A mix also has weaker edges than what was mixed, which motion doesn't bring about.
    """
    rise = frames.luma[middle] - frames.luma[before]
    rest = frames.luma[after] - frames.luma[middle]
    first, second, both = _dot(rise, rise) + 50, _dot(rest, rest) + 50, _dot(rise, rest)
    detour = (np.abs(rise) + np.abs(rest)).mean(1) + 0.3
    edges, blocks, detail = frames.levels[2], frames.block_edges, frames.detail
    dips = np.arcsinh(10 * (2 * blocks[middle] - blocks[before] - blocks[after]))
    averager = _block_averager()
    straight = (rise * rest) @ averager / ((rise * rise + rest * rest) @ averager / 2 + 1)
    kept = _dot(detail[middle], detail[before]), _dot(detail[middle], detail[after])
    return np.vstack(
        [
            quartiles(dips),
            quartiles(straight),
            np.minimum(*kept) - _dot(detail[before], detail[after]),
            both / np.sqrt(first * second),
            np.abs(rise + rest).mean(1) / detour,
            (first - second) / (first + second),
            np.arcsinh(10 * (2 * edges[middle] - edges[before] - edges[after])),
        ]
    )


def _inside(brightest: np.ndarray) -> np.ndarray:
    """1 for the rows or columns clear of black bars. A picture with hardly any counts whole."""
    lit = np.pad(brightest > BAR_LEVEL, ((0, 0), (1, 1)), "edge")
    lit = np.maximum.accumulate(lit, 1) & np.maximum.accumulate(lit[:, ::-1], 1)[:, ::-1]
    inside = lit[:, :-2] & lit[:, 2:]
    return (inside | (inside.mean(1, keepdims=True) < 0.25)).astype(np.float32)


def _texture(
    luma: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Detail divided by its local strength, which lighting hardly changes; that strength; and
    its mean."""
    count, height, width = luma.shape
    down, across = _blur(height), _blur(width)
    inside = rows[:, :, None] * columns[:, None]
    weight = 1 / (rows @ down + 1e-6)[:, :, None] * (1 / (columns @ across + 1e-6))[:, None]

    def local_mean(values: np.ndarray) -> np.ndarray:
        return down @ (values.reshape(-1, width) @ across).reshape(values.shape) * weight

    values = luma * inside
    detail = (values - local_mean(values)) * inside
    amount = np.abs(detail)
    mean = amount.reshape(count, -1).sum(1) / (rows.sum(1) * columns.sum(1))
    strength = local_mean(amount)
    detail /= strength + (0.5 + 0.3 * mean)[:, None, None]
    texture = cv2.convertScaleAbs(detail.reshape(count, -1), alpha=40, beta=FLAT)
    return texture.reshape(luma.shape), strength, mean


def _standardised(
    values: np.ndarray, inside: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of about unit length around their mean, the means, and the standard deviations."""
    area = np.float32(values.shape[1]) if inside is None else inside.sum(1)
    mean = np.zeros(len(values), np.float32) if inside is None else _dot(values, inside) / area
    centred = values if inside is None else (values - mean[:, None]) * inside
    squares = _dot(centred, centred)
    return centred / np.sqrt(squares + 0.1 * area)[:, None], mean, np.sqrt(squares / area)


def _root_histograms(bins: np.ndarray, size: int) -> np.ndarray:
    offsets = size * np.arange(len(bins))[:, None]
    counts = np.bincount((bins + offsets).ravel(), minlength=size * len(bins))
    return np.sqrt(counts.reshape(-1, size).astype(np.float32) / bins.shape[1])


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.vecdot(first, second)


@cache
def _blur(side: int) -> np.ndarray:
    distance = np.subtract.outer(np.arange(side), np.arange(side))
    return np.where(np.abs(distance) < 6, np.exp(-0.5 * (distance / 1.8) ** 2), 0).astype("f4")


@cache
def _block_averager() -> np.ndarray:
    """From a flattened half-size picture to the means of its blocks of 4 x 4."""
    down, across = (np.repeat(np.eye(side // 8), 4, 0) / 4 for side in SIZE[::-1])
    return np.kron(down, across).astype(np.float32)
