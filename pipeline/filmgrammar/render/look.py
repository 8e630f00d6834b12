"""What lenses, film stock, graphics and codecs do to a rendered picture."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from filmgrammar.render.moves import log_uniform


@dataclass(frozen=True)
class Look:
    """The default look changes nothing. No look moves a pixel, so flow stays exact."""

    blur: float = 0.0  # pixels
    gain: float = 1.0
    flicker: float = 0.0
    grey: bool = False
    grain: float = 0.0  # grey levels
    quality: int | None = None  # JPEG
    bars: float = 0.0  # of the height, at the top and again at the bottom
    caption: str = ""

    @classmethod
    def random(cls, rng: np.random.Generator, *, overlays: bool = True) -> "Look":
        """`overlays` allows bars and captions, which cover parts of the scene."""

        def sometimes(chance: float, low: float, high: float, otherwise: float = 0.0) -> float:
            return log_uniform(rng, low, high) if rng.random() < chance else otherwise

        letters = rng.choice(list(string.ascii_letters + " " * 10), rng.integers(8, 34))
        return cls(
            blur=sometimes(0.3, 0.4, 1.4),
            gain=sometimes(0.4, 0.15, 1.2, 1.0),
            flicker=sometimes(0.1, 0.01, 0.08),
            grey=bool(rng.random() < 0.15),
            grain=sometimes(0.5, 0.7, 6),
            quality=int(sometimes(0.5, 30, 90)) or None,
            bars=sometimes(0.15 * overlays, 0.05, 0.13),
            caption="".join(letters) if rng.random() < 0.15 * overlays else "",
        )

    def apply(self, picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        height, width = picture.shape[:2]
        gain = self.gain * (1 + self.flicker * rng.normal())
        picture = cv2.convertScaleAbs(picture, alpha=gain)
        if self.blur:
            picture = cv2.GaussianBlur(picture, (0, 0), self.blur)
        if self.grey:
            picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        if self.grain:
            noise = rng.standard_normal((height, width), np.float32) * np.float32(self.grain)
            picture = cv2.add(picture, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
        if bar := round(self.bars * height):
            picture[:bar] = picture[-bar:] = 0
        if self.caption:
            font, size = cv2.FONT_HERSHEY_DUPLEX, width / 720
            (length, _), _ = cv2.getTextSize(self.caption, font, size, 1)
            origin = ((width - length) // 2, round(height * 0.9) - bar)
            cv2.putText(picture, self.caption, origin, font, size, (255,) * 3, 1, cv2.LINE_AA)
        if self.quality:
            _, coded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.quality])
            picture = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
        return picture
