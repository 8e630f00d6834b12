"""The films that speed.py times. Making them needs `ffmpeg`, and is done once.

Grain stands in for the detail that the small sources lack, for a usual bit rate.
"""

import subprocess
from pathlib import Path
from typing import NamedTuple

from filmgrammar.files import whole_file

SOURCES = (  # with the second that each excerpt begins at
    ("films/hero-trailer.mp4", 40),
    ("films/steel-opening.mp4", 30),
    ("films/campus-promo.mp4", 60),
    ("films/starship.mp4", 10),
    ("films/bunny.mp4", 200),
    ("cuts/news.mp4", 5),
)
X264 = "-c:v libx264 -preset veryfast -crf 21"
X265 = "-c:v libx265 -preset veryfast -crf 23 -x265-params log-level=none:pools=none"
PRORES = "-c:v prores -profile:v 2"


class Case(NamedTuple):
    name: str
    size: str
    encoder: str
    piece_s: int  # this much is encoded, and then repeated
    seconds: int


MAIN = Case("720p H.264", "1280:720", X264, 120, 600)
SMALL = Case("360p H.264", "640:360", X264, 120, 600)
CASES = (
    MAIN,
    SMALL,
    Case("1080p H.264", "1920:1080", X264, 60, 180),
    Case("4K H.264", "3840:2160", X264, 18, 54),
    Case("720p HEVC", "1280:720", X265, 30, 180),
    Case("720p ProRes 422", "1280:720", PRORES, 30, 120),
)
CLIP = MAIN._replace(seconds=5)
FEATURE, TENTH = SMALL._replace(seconds=7200), SMALL._replace(seconds=720)


def prepare(case: Case, data: Path, folder: Path) -> Path:
    stem, suffix = case.name.replace(" ", "-"), ".mov" if case.encoder == PRORES else ".mp4"
    each_s = case.piece_s / len(SOURCES)
    excerpts = [
        part for name, at in SOURCES for part in ("-ss", at, "-t", each_s, "-i", data / name)
    ]
    alike = "".join(f"[{n}:v]fps=24,scale={case.size},setsar=1[{n}v];" for n in range(len(SOURCES)))
    joined = "".join(f"[{n}v]" for n in range(len(SOURCES))) + f"concat={len(SOURCES)}"
    piece = _ffmpeg(
        folder / f"{stem}-piece{suffix}",
        *(*excerpts, "-filter_complex", f"{alike}{joined},noise=c0s=4:c0f=t", "-an"),
        *(*case.encoder.split(), "-threads", 1),
    )
    looped = ("-stream_loop", -1, "-i", piece, "-t", case.seconds, "-c", "copy")
    return _ffmpeg(folder / f"{stem}-{case.seconds}{suffix}", *looped)


def _ffmpeg(path: Path, *arguments: object) -> Path:
    if not path.exists():
        with whole_file(path) as draft:
            subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments), draft], check=True)
    return path
