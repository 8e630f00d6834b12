"""A contact sheet: one picture of each shot, with its film, time and labels."""

from importlib.util import find_spec
from pathlib import Path

import pandas as pd
from PIL import Image, ImageDraw, ImageFont, ImageOps

from filmgrammar.errors import InputError
from filmgrammar.exports.wording import Shot, label, one_line, shots_of
from filmgrammar.files import whole_file
from filmgrammar.progress import say
from filmgrammar.report.pictures import thumbnails
from filmgrammar.timecode import seconds_to_clock

SUFFIXES = (".jpg", ".jpeg", ".png")
MAX_SHOTS = 1000
ACROSS = 6
PICTURE = (288, 162)
GAP, LINE = 12, 17
PAPER, EMPTY, INK, FAINT = "#16181c", "#000000", "#f2f2f2", "#a9afb8"


def check_sheet(path: Path, shots: int) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a contact sheet is a picture. End its name in .jpg or .png.")
    if shots > MAX_SHOTS:
        raise InputError(
            f"{path}: {shots} shots are over a sheet's limit of {MAX_SHOTS}. Narrow the search, "
            "or write an .html report."
        )


def write_sheet(table: pd.DataFrame, path: Path) -> None:
    shots, font = shots_of(table), _font()
    across = max(min(len(shots), ACROSS), 1)
    step = PICTURE[0] + GAP, PICTURE[1] + 3 * LINE + GAP + 4
    size = GAP + across * step[0], GAP + max(-(-len(shots) // across), 1) * step[1]
    sheet = Image.new("RGB", size, PAPER)
    draw = ImageDraw.Draw(sheet)
    if not shots:
        draw.text((GAP, GAP), "No shots were found.", INK, font)
    pictures = thumbnails(table, long_side=PICTURE[0]) if shots else ()
    for at, (shot, rgb) in enumerate(zip(shots, pictures, strict=True)):
        x, y = GAP + at % across * step[0], GAP + at // across * step[1]
        if rgb is None:
            draw.rectangle((x, y, x + PICTURE[0] - 1, y + PICTURE[1] - 1), EMPTY)
            draw.text((x + GAP, y + GAP), "The film can't be read.", FAINT, font)
        else:
            sheet.paste(ImageOps.pad(Image.fromarray(rgb), PICTURE, color=EMPTY), (x, y))
        for number, text in enumerate(_lines(shot)):
            place = x, y + PICTURE[1] + 4 + number * LINE
            draw.text(place, _shortened(text, font), FAINT if number else INK, font)
    with whole_file(path) as draft:
        sheet.save(draft, quality=88)
    say(f"{path}: {len(shots)} shot(s)")


def _lines(shot: Shot) -> list[str]:
    start = seconds_to_clock(shot.start_s)[:-2]
    when = f"shot {shot.shot} at {start}, {shot.end_s - shot.start_s:.1f} s"
    return [label(shot, confidence=True), one_line(shot.film), when]


def _shortened(text: str, font: ImageFont.FreeTypeFont) -> str:
    """A long name loses its start, since clips differ at the end of theirs."""
    text = text[-80:]
    while font.getlength(text) > PICTURE[0]:
        text = f"\u2026{text[2:]}"
    return text


def _font() -> ImageFont.FreeTypeFont:
    """Matplotlib's, which has far more scripts than Pillow's own."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", 13)
