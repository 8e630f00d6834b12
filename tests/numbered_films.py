"""Films whose frames show their own numbers, and their shot tables."""

from itertools import pairwise

import numpy as np

from filmgrammar.shots.table import make_table
from filmgrammar.video.decode import read_timeline
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe


def numbered(count):
    """Frames that show their own numbers, as eight black or white bars above a grey field."""
    bits = np.unpackbits(np.arange(count, dtype=np.uint8)[:, None], axis=1) * 255
    frames = np.full((count, 48, 128, 3), 128, np.uint8)
    frames[:, :32] = bits.repeat(16, axis=1)[:, None, :, None]
    return list(frames)


def number(rgb):
    return int(np.packbits(rgb[12, 8::16, 1] > 128)[0])


def table_of(path, edges, transitions=None):
    info = probe(path)
    times = read_timeline(info).times
    return make_table(Film(path.stem, path), info, times, list(pairwise(edges)), transitions)
