"""How many labels stay the same when a film is changed in ways that should not matter."""

import subprocess
from pathlib import Path

import pandas as pd

import filmgrammar
from filmgrammar.video.discover import find_films

START_S, LENGTH_S = 15, 36  # of each film
SHORTEST_S = 0.5
CHANGES = {
    "re-encoded": "null",
    "half size": "scale=trunc(iw/4)*2:trunc(ih/4)*2",
    "black bars": "pad=iw:trunc(ih*2/3)*2:0:(oh-ih)/2",
    "20 frames a second": "fps=20",
    "black and white, grain": "hue=s=0,noise=c0s=12:c0f=t",
    "mirror": "hflip",
    "backward": "reverse",
}
SWAPS = {
    "mirror": [("left", "right")],
    "backward": [("push", "pull"), ("left", "right"), ("up", "down"), ("in", "out")],
}


def encode(source: Path, target: Path, *options: str) -> Path:
    codec = ["-an", "-c:v", "libx264", "-preset", "superfast", "-threads", "1"]
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", "-i", source, *options, *codec, target], check=True
    )
    return target


def stability(data: Path, models: dict[str, Path], work: Path) -> pd.DataFrame:
    """Shots are detected anew in each version, and paired by the middle of the original's."""
    pairs = []
    for film in find_films([data / "films"]):
        cut = ("-ss", str(START_S), "-t", str(LENGTH_S), "-crf", "12")
        original = encode(film.path, work / "original.mp4", *cut)
        before = filmgrammar.analyze(original, model=models[film.name])
        end_s = before.end_s.max()
        before = before[(before.kind == "picture") & (before.end_s - before.start_s >= SHORTEST_S)]
        middles = (before.start_s + before.end_s) / 2
        for change, graph in CHANGES.items():
            changed = encode(original, work / "changed.mp4", "-vf", graph, "-crf", "25")
            after = filmgrammar.analyze(changed, model=models[film.name])
            at = (
                after.start_s.searchsorted(end_s - middles if change == "backward" else middles) - 1
            )
            swaps = {a: b for pair in SWAPS.get(change, ()) for a, b in (pair, pair[::-1])}
            after = after.iloc[at].set_index(before.index).replace(swaps)
            same = {name: before[name] == after[name] for name in ("scale", "movement")}
            directed = same["movement"] & before.direction.notna()
            same["direction"] = (before.direction == after.direction)[directed].astype(float)
            pairs.append(pd.DataFrame(same).assign(change=change))
    changes = pd.concat(pairs).groupby("change", sort=False)
    return changes.mean().round(3).assign(shots=changes.size())
