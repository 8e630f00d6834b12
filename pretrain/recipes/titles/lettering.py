"""Made-up text, drawn into a mask. The fonts are those that matplotlib and OpenCV bring."""

from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT_FOLDER = Path(matplotlib.get_data_path(), "fonts/ttf")
FONT_PATTERNS = ("DejaVuS*-*", "DejaVuSans.*", "DejaVuSerif.*", "STIXGeneral*", "cm[brst]*10.*")
FONTS = sorted(p for glob in FONT_PATTERNS for p in FONT_FOLDER.glob(glob) if p.stem != "cmsy10")
HANDWRITTEN = (cv2.FONT_HERSHEY_SCRIPT_COMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX)
LETTERS = list("eeeeeetttttaaaaoooooiiiinnnnssssrrrrhhhdddllluuccmmfywgpbvkxjz")
OTHER_LETTERS = ((0x430, 0x450), (0x3B1, 0x3C9), (0x5D0, 0x5EA), (0x627, 0x63A))
TALL = 40  # pixels at which a line is drawn, before it is scaled


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, TALL * 3 // 4)


class Hand:
    """One font, case, weight and spacing."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.script = rng.choice(["latin", "other", "hand", "strokes"], p=[0.72, 0.06, 0.08, 0.14])
        self.font = FONTS[rng.integers(len(FONTS))]
        self.letters = LETTERS
        if self.script == "other":
            self.font = FONT_FOLDER / "DejaVuSans.ttf"
            self.letters = list(map(chr, range(*OTHER_LETTERS[rng.integers(len(OTHER_LETTERS))])))
        self.case = (str.upper, str.upper, str.title, str.lower)[rng.integers(4)]
        self.weight = int(rng.choice([0, 0, 1, 2]))
        self.gap = " " if rng.random() < 0.15 else ""
        self.stretch = rng.uniform(0.6, 1.25)

    def line(self, words: int | np.integer) -> np.ndarray:
        """A uint8 mask, TALL pixels high."""
        rng = self.rng
        if self.script == "strokes":
            return np.hstack([self._character() for _ in range(words + rng.integers(1, words + 3))])
        drawn = ("".join(rng.choice(self.letters, rng.integers(2, 9))) for _ in range(words))
        text = self.gap.join(self.case(" ".join(drawn)))
        if self.script == "hand":
            font = int(rng.choice(HANDWRITTEN))
            mask = np.zeros((TALL, cv2.getTextSize(text, font, 1, 2)[0][0] + 4), np.uint8)
            return cv2.putText(mask, text, (2, 28), font, 1, (255,), 1 + self.weight, cv2.LINE_AA)
        image = Image.new("L", (int(_font(self.font).getlength(text)) + 8, TALL))
        ImageDraw.Draw(image).text((4, 2), text, 255, _font(self.font), stroke_width=self.weight)
        return np.asarray(image)

    def _character(self) -> np.ndarray:
        """Strokes in a square, which pass for Chinese or Japanese at this size."""
        mask = np.zeros((TALL, TALL), np.uint8)
        for _ in range(self.rng.integers(5, 12)):
            x, y, right, foot = map(int, self.rng.integers(1, 8, 4) * 5)
            end = ((right, y), (right, y), (x, foot), (x, foot), (right, foot))
            cv2.line(mask, (x, y), end[self.rng.integers(5)], (255,), 2 + self.weight // 2)
        return mask

    def write(
        self,
        mask: np.ndarray,
        words: int | np.integer,
        x: float,
        y: float,
        tall: float,
        room: float = 0.9,
    ) -> None:
        """Centre a line on (x, y). All measures are shares of the mask's width or height."""
        line = self.line(words)
        height, width = mask.shape
        factor = min(tall * height / TALL, room * width / (line.shape[1] * self.stretch))
        columns = max(2, round(line.shape[1] * factor * self.stretch))
        rows = max(2, round(TALL * factor))
        line = cv2.resize(line, (columns, rows), interpolation=cv2.INTER_AREA)
        left = int(np.clip(x * width - columns / 2, 0, width - columns))
        top = int(np.clip(y * height - rows / 2, 0, height - rows))
        area = mask[top : top + rows, left : left + columns]
        np.maximum(area, line, out=area)
