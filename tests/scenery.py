"""Rendered shots for the tests."""

from functools import cache

import numpy as np
from skimage import data

from filmgrammar.frames.extract import ShotPictures
from filmgrammar.params.frames import FramesParams
from filmgrammar.render.figures import draw_figure
from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take
from filmgrammar.video.decode import Picture


@cache
def props():
    gravel = np.dstack([data.gravel()] * 3)
    return Props([gravel, data.coffee()], [draw_figure(np.random.default_rng(0))])


def take(movement, scale="MS", *, seed=0, frames=24):
    rng = np.random.default_rng(seed)
    return random_take(rng, props(), movement=movement, scale=scale, frames=frames, plain=True)


def pictures(movement, scale="MS", **options):
    shot = take(movement, scale, **options)
    return [shot.frame(index) for index in range(len(shot))]


def sliding(step, frames=24):
    """The camera moves by `step` (right, down) pixels a frame, over a still scene."""
    scene = np.tile(props().backdrops[0], (2, 3, 1))
    corners = [(600 + step[0] * i, 400 + step[1] * i) for i in range(frames)]
    return [scene[y : y + 180, x : x + 320].copy() for x, y in corners]


def record(rgbs, rate=24.0, params=None):
    numbered = [Picture(i, i / rate, rgb) for i, rgb in enumerate(rgbs)]
    return ShotPictures(numbered, params or FramesParams()).record()
