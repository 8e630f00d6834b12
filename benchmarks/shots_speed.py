"""Times `filmgrammar shots` against `scenedetect detect-adaptive list-scenes`, for docs/shots.md.

    python benchmarks/shots_speed.py DATA INPUTS [--prepare]

The inputs are made once, in the folder INPUTS, from a film in DATA/films. That needs `ffmpeg`.
Run it on a quiet machine. Both commands are held to two cores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from filmgrammar.files import whole_file

X264 = "-c:v libx264 -preset veryfast -crf 21"
X265 = "-c:v libx265 -preset veryfast -crf 23 -x265-params log-level=none:pools=none"
PRORES = "-c:v prores -profile:v 2"


class Case(NamedTuple):
    name: str
    size: str
    encoder: str
    piece_s: int  # this much is encoded, and then repeated
    minutes: int


CASES = [
    Case("720p H.264", "1280:720", X264, 60, 10),
    Case("720p H.264", "1280:720", X264, 60, 1),
    Case("360p H.264", "640:360", X264, 30, 10),
    Case("1080p H.264", "1920:1080", X264, 20, 3),
    Case("720p HEVC", "1280:720", X265, 20, 3),
    Case("720p ProRes 422", "1280:720", PRORES, 10, 2),
]


def ffmpeg(path: Path, *arguments: str | Path) -> Path:
    if not path.exists():
        with whole_file(path) as draft:
            subprocess.run(["ffmpeg", "-v", "error", *arguments, draft], check=True)
    return path


def prepare(case: Case, data: Path, folder: Path) -> Path:
    """Grain stands in for the detail that the small source lacks, for a usual bit rate."""
    stem = case.name.replace(" ", "-")
    suffix = ".mov" if case.encoder == PRORES else ".mp4"
    piece = ffmpeg(
        folder / f"{stem}-piece{suffix}",
        *("-ss", "30", "-t", str(case.piece_s), "-i", data / "films/surf-trailer.mp4", "-an"),
        *("-vf", f"scale={case.size},noise=c0s=4:c0f=t", *case.encoder.split(), "-threads", "1"),
    )
    again = str(60 * case.minutes // case.piece_s - 1)
    film = folder / f"{stem}-{case.minutes}{suffix}"
    return ffmpeg(film, "-stream_loop", again, "-i", piece, "-c", "copy")


def measure(command: str, *arguments: str | Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    program = Path(sys.executable).with_name(command)
    process = subprocess.Popen([program, *arguments], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed on {arguments}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("--prepare", action="store_true", help="only make the inputs")
    arguments = parser.parse_args()
    films = {case: prepare(case, arguments.data, arguments.inputs) for case in CASES}
    if arguments.prepare:
        return
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(
        "| input | minutes | Mbit/s | `scenedetect`, wall (CPU) | `filmgrammar shots`, wall (CPU) "
        "| ratio of wall times | peak memory |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    for case, film in films.items():
        with film.open("rb") as file:  # so that neither command waits for the disk
            while file.read(1 << 24):
                pass
        with tempfile.TemporaryDirectory() as out:
            theirs = measure(
                "scenedetect", "-q", "-i", film, "-o", out, "detect-adaptive", "list-scenes"
            )
            ours = measure("filmgrammar", "shots", film, "-o", Path(out, "shots.csv"))
        rate = film.stat().st_size * 8e-6 / (60 * case.minutes)
        print(
            f"| {case.name} | {case.minutes} | {rate:.1f} | {theirs[0]:.1f} s ({theirs[1]:.1f}) "
            f"| {ours[0]:.1f} s ({ours[1]:.1f}) | {ours[0] / theirs[0]:.2f} | {ours[2]:.0f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main()
