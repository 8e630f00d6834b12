"""Scores boundary detectors on the marked films, for docs/shots.md.

    PYTHONPATH=pretrain python benchmarks/cuts.py DATA pretrain/out/cuts-folds

DATA holds cuts/ and films/. Each film is read as `filmgrammar shots` reads it, and scored by the
network of the fold that held it out. `python -m recipes.cuts` trains those networks.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from scenedetect import AdaptiveDetector

from filmgrammar.shots.cuts.detector import CutDetector
from filmgrammar.shots.detect import find_starts
from filmgrammar.video.probe import probe
from filmgrammar.weightfile import load_weights
from recipes.cuts.marks import figures, marked_films, tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folds", type=Path)
    arguments = parser.parse_args()
    blind_to = {
        film: path
        for path in arguments.folds.glob("*.safetensors")
        for film in load_weights(path, kind="cuts")[1]["held_out"]
    }
    totals: dict[str, Counter[str]] = {}
    cuts = Counter[str]()
    print("| film | boundaries | missed | false |\n|---|--:|--:|--:|")
    for name, (path, marks) in marked_films(arguments.data).items():
        info = replace(probe(path), skimmable=True)  # these films are too small to be, otherwise
        ours: Callable[[], CutDetector] = partial(CutDetector, weights=blind_to[name])
        found = {
            "ours": find_starts(info, ours, skim=False)[0],
            "ours, skimming": find_starts(info, ours, skim=True)[0],
            "PySceneDetect, adaptive": find_starts(info, AdaptiveDetector, skim=False)[0],
        }
        for way, starts in found.items():
            totals.setdefault(way, Counter()).update(tally(set(starts) - {0}, marks))
            for mark in marks:
                if mark.kind == "cut":
                    cuts[way] += mark.first in starts
        own = tally(set(found["ours"]) - {0}, marks)
        missed = own["missed cut"] + own["missed gradual"]
        print(f"| {name} | {own['cut'] + own['gradual']} | {missed} | {own['false']} |", flush=True)

    print("\n| | F1 | precision | recall of cuts | recall of gradual | cuts on the very frame |")
    print("|---|--:|--:|--:|--:|--:|")
    for way, counts in totals.items():
        cells = " | ".join(f"{value:.3f}" for value in figures(counts).values())
        print(f"| {way} | {cells} | {cuts[way]} of {counts['cut'] - counts['missed cut']} found |")


if __name__ == "__main__":
    main()
