"""An epoch on a made-up manifest of FullShots' size, for docs/training.md.

    python benchmarks/large_set.py FOLDER [--shots 27000] [--task scale] [--workers 1]

It trains the default model at N = 16 and prints the peak memory, and how long the network waits
for the loader. FOLDER takes 1.3 GB: one made-up film, of which the 19 films are hard links. The
loader decodes every shot as if it were new, but the disk is hardly tried.
"""

import argparse
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
import pandas as pd
import psutil

from filmgrammar.classes import CLASSES, TASKS
from filmgrammar.dataset.splits import deal
from filmgrammar.frames.record import Entries, pack_pictures
from filmgrammar.frames.store import write_records
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.study.layout import records_file
from filmgrammar.study.params import Params
from filmgrammar.training.loader import Packed
from filmgrammar.training.run import train_task
from filmgrammar.training.step import Step

FILMS, SEGMENTS, SAMPLE_EVERY_S = 19, 16, 0.2
RNG = np.random.default_rng(0)


def texture(count: int, long_side: int, channels: int, grain: int) -> np.ndarray:
    """Smooth noise, in 16:9 pictures."""
    size = long_side, long_side * 9 // 16
    coarse = RNG.integers(0, 256, (count, size[1] // grain, size[0] // grain, channels), np.uint8)
    return np.stack(
        [cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC) for picture in coarse]
    )


def made_up_shot(params: Params) -> dict[str, Entries]:
    """By stage, with the arrays that a real shot has, and JPEGs as large as a film's."""
    drawn = SEGMENTS * params.frames.candidates
    person = texture(params.segmentation.frames, params.segmentation.long_side, 1, 40)
    flow = texture(params.flow.frames, params.flow.stored_side, 2, 8) / 255 - 0.5
    unread = ("times", "pairs", "black", "track_times", "track_id", "track_at", "track_shift")
    return {
        "frames": pack_pictures(texture(drawn + SEGMENTS, params.frames.long_side, 3, 16))
        | {
            "candidates": np.arange(drawn).reshape(SEGMENTS, -1),
            "thumbnail": RNG.random((6, 6)) * 255,
        }
        | dict.fromkeys(unread, np.zeros(1)),
        "flow": {"flow": flow.astype(np.float16)},
        "segmentation": {"segmentation": np.uint8(15) * (person > 128), "person": person},
        "saliency": {"saliency": texture(params.saliency.frames, params.saliency.long_side, 1, 40)},
        "camera": {"camera": RNG.random(len(MEASURES), np.float32)},
        "features": {
            "features": RNG.random(
                (params.features.frames, ScaleBranch(params.features).width)
            ).astype(np.float16)
        },
    }


def made_up_manifest(shots: int, params: Params) -> pd.DataFrame:
    films, each = [f"{shots}-{number}" for number in range(FILMS)], -(-shots // FILMS)
    for stage, record in made_up_shot(params).items():
        first, *others = (records_file(stage, film) for film in films)
        if not others[-1].exists():
            first.parent.mkdir(parents=True, exist_ok=True)
            write_records(first, [record] * each)
            for other in others:
                other.unlink(missing_ok=True)
                other.hardlink_to(first)
    rows = np.arange(shots)
    manifest = pd.DataFrame({"film": np.array(films)[rows // each], "shot": rows % each + 1})
    return manifest.assign(
        **{task: RNG.choice(CLASSES[task], shots) for task in TASKS},
        split=manifest.film.map(deal(dict.fromkeys(films), params.manifest.ratio, 0)),
        group=manifest.film,
        start_s=0.0,
        end_s=4.0,
    )


def family() -> Iterator[psutil.Process]:
    yield (own := psutil.Process())
    yield from own.children(recursive=True)


def watch_memory(samples: list[int]) -> None:
    """Of all processes together. Pages that they share count once for each."""
    while True:
        with suppress(psutil.NoSuchProcess):
            samples.append(sum(process.memory_info().rss for process in family()))
        time.sleep(SAMPLE_EVERY_S)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shots", type=int, default=27_000)
    parser.add_argument("--task", choices=TASKS, default="scale")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(options.folder)
    params = Params.model_validate(
        {
            "frames": {"segments": SEGMENTS},
            "flow": {"frames": SEGMENTS},
            "segmentation": {"frames": 4},
            "saliency": {"frames": 4},
            "train": {"epochs": 1},
            "machine": {"workers": options.workers},
        }
    )
    manifest = made_up_manifest(options.shots, params)
    count, memory, marks, real = sum(manifest.split == "train"), [0], [], Step.__call__
    threading.Thread(target=watch_memory, args=[memory], daemon=True).start()
    workers_s: list[float] = []

    def timed(step: Step, batch: Packed, share: float) -> object:
        began, busy = time.perf_counter(), time.process_time()
        found = real(step, batch, share)
        marks.append((began, time.perf_counter(), time.process_time() - busy))
        if len(marks) == -(-count // params.train.batch_size):
            workers_s.extend(sum(child.cpu_times()[:2]) for child in list(family())[1:])
        return found

    with patch.object(Step, "__call__", timed):
        train_task(params, manifest, options.task)
    began, ended, busy_s = np.transpose(marks)
    epoch_s, waited_s = ended[-1] - began[0], (began[1:] - ended[:-1]).sum()
    print(f"{options.task}: {len(manifest)} shots, {count} of them to train on, N = {SEGMENTS}")
    print(f"loader workers: {len(workers_s)}, and as many for validation")
    print(f"peak memory, of all processes together: {max(memory) / 1e9:.2f} GB")
    print(f"epoch: {epoch_s:.0f} s, of which {waited_s / epoch_s:.1%} between steps, waiting")
    print(f"CPU time a shot: network {1e3 * busy_s.sum() / count:.1f} ms, ", end="")
    print(f"loader workers {1e3 * sum(workers_s) / count:.1f} ms")


if __name__ == "__main__":
    main()
