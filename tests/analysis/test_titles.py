import cv2
import numpy as np
import pytest
from skimage import data

from filmgrammar.analysis.titles import TitlesDetector
from filmgrammar.modalities.features import FeatureEncoder
from filmgrammar.params.features import FeaturesParams
from recipes.titles.frames import Frames


def plain(level):
    return np.full((180, 320, 3), level, np.uint8)


def written(rgb, lines, top, size, level=255):
    rgb = rgb.copy()
    for number, line in enumerate(lines):
        (width, height), _ = cv2.getTextSize(line, cv2.FONT_HERSHEY_TRIPLEX, size, 1)
        origin = (160 - width // 2, top + 2 * height * number)
        cv2.putText(rgb, line, origin, cv2.FONT_HERSHEY_TRIPLEX, size, (level,) * 3, 1, cv2.LINE_AA)
    return rgb


PORTRAIT = cv2.resize(data.astronaut()[:288], (320, 180), interpolation=cv2.INTER_AREA)
CARD = written(plain(0), ["THE END"], 98, 0.9)
ROLL = ["Camera   Ana Ruiz", "Editor   Tom Berg", "Sound   Mei Lin", "Music   Sam Okafor"] * 2


@pytest.fixture(scope="module")
def chance():
    encode, detector = FeatureEncoder(FeaturesParams()), TitlesDetector()
    return lambda frames: detector(encode(np.stack(frames)))


@pytest.mark.parametrize(
    "frames",
    [
        [CARD],
        [plain(0), CARD, plain(0)],
        [written(plain(0), ROLL, 25, 0.4)],
        [written(plain(245), ["Three years", "later"], 80, 0.7, level=20)],
    ],
    ids=["card", "card between fades", "roll", "on white"],
)
def test_titles_are_found(chance, frames):
    assert chance(frames) > 0.5


@pytest.mark.parametrize(
    "frames",
    [
        [PORTRAIT],
        [written(PORTRAIT, ["We leave at dawn,", "whatever the weather."], 150, 0.45)],
        [written(PORTRAIT // 6, ["Who is there?"], 165, 0.45)],
        [PORTRAIT, PORTRAIT, CARD],
        [plain(0)],
        [plain(200)],
    ],
    ids=["picture", "subtitled", "dark and subtitled", "mostly picture", "black", "fog"],
)
def test_others_are_not_titles(chance, frames):
    assert chance(frames) < 0.5


def test_rendered_frames_repeat_with_their_seed():
    first, second = (Frames(np.random.default_rng(1), [PORTRAIT], []) for _ in range(2))
    for _ in range(20):
        np.testing.assert_array_equal(first.draw("titles"), second.draw("titles"))
