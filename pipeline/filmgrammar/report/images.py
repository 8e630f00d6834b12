"""The page's thumbnails and barcodes, as data URLs that keep within the page's weight."""

from base64 import b64encode
from dataclasses import dataclass, field
from io import BytesIO

import numpy as np
import pandas as pd
from PIL import Image

from filmgrammar.report.pictures import barcode, film_pictures
from filmgrammar.report.rows import FilmShots

MOST_PICTURED = 10_000  # shots
THUMBNAIL_BYTES = 9_500_000  # of all together, which base64 makes a third more
LONG_SIDES = ((800, 320), (2500, 240), (6000, 160), (MOST_PICTURED, 128))  # up to so many shots
QUALITIES = (70, 50, 30, 10, 0)
STRIPES = 1000
BARCODE_WIDTH = 4096


@dataclass
class Images:
    thumbnails: dict[int, str] = field(default_factory=dict)  # by row
    stripes: dict[int, np.ndarray] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # by source
    origins_s: dict[str, float] = field(default_factory=dict)

    def barcode(self, film: FilmShots) -> str | None:
        spans = [
            (shot.start_s, shot.end_s, self.stripes[shot.row])
            for shot in film.shots
            if shot.row in self.stripes and not shot.is_still
        ]
        if not spans or film.shots[-1].end_s <= 0:
            return None
        code = barcode(spans, film.shots[-1].end_s, BARCODE_WIDTH)
        return _url(_encoded(code, "png"), "png")  # every program that opens an SVG reads PNG


def images_of(table: pd.DataFrame) -> Images:
    images = Images()
    if not 0 < len(table) <= MOST_PICTURED:
        return images
    long_side = next(side for shots, side in LONG_SIDES if len(table) <= shots)
    for film in film_pictures(table, long_side, STRIPES):
        images.origins_s[film.source] = film.origin_s
        if film.fault:
            images.faults[film.source] = film.fault
        for row, glimpse in film.glimpses.items():
            images.thumbnails[row] = _thumbnail(glimpse.thumbnail, THUMBNAIL_BYTES // len(table))
            images.stripes[row] = glimpse.stripes
    return images


def _thumbnail(rgb: np.ndarray, most_bytes: int) -> str:
    for quality in QUALITIES:
        if len(content := _encoded(rgb, "webp", quality=quality, method=2)) <= most_bytes:
            return _url(content, "webp")
    return _thumbnail(np.asarray(Image.fromarray(rgb).reduce(2)), most_bytes)


def _encoded(pixels: np.ndarray, kind: str, **settings: int) -> bytes:
    Image.fromarray(pixels).save(content := BytesIO(), kind, **settings)
    return content.getvalue()


def _url(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
