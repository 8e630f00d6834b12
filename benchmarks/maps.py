"""Measures the shipped flow, segmentation and saliency networks, for docs/maps.md.

    PYTHONPATH=pretrain python benchmarks/maps.py DATA [flow] [segmentation] [saliency]

DATA holds masks/ and films/. With --validation it measures on the pictures that are set aside
for choosing settings, and leaves the test pictures and the films alone.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from filmgrammar.modalities.flow.dis import dis_flow
from filmgrammar.modalities.flow.estimate import load_flow
from filmgrammar.modalities.saliency.estimate import SaliencyEstimator
from filmgrammar.modalities.segmentation import Segmenter
from filmgrammar.modalities.voc import PERSON, VOC_CLASSES
from filmgrammar.params.flow import FlowParams
from filmgrammar.params.saliency import SaliencyParams
from filmgrammar.params.segmentation import SegmentationParams
from filmgrammar.video.decode import read_pictures
from filmgrammar.video.probe import probe
from recipes.flow.pairs import render_pairs
from recipes.masked import VOID, Masked, Split, read_salient, read_voc
from recipes.props import load_props
from recipes.saliency.__main__ import duts_pictures

RENDERED_PAIRS = 600
PAIRS_A_FILM = 40
LOOKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "as they are": lambda rgb: rgb,
    "black-and-white": lambda rgb: cv2.merge([cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)] * 3),
    "darkened": lambda rgb: (100 * (rgb / 255) ** 1.5).astype(np.uint8),
}


def report_speed(name: str, estimator: Callable, long_side: int, stacks: int = 1) -> None:
    shape = (stacks, 8, long_side * 9 // 16, long_side, 3)
    pictures = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    estimator(*pictures)
    start = time.process_time()
    estimator(*pictures)
    print(f"{name}: {(time.process_time() - start) / shape[1] * 1000:.1f} ms of one core, at 16:9")


def map_of(
    estimator: Callable, rgb: np.ndarray, long_side: int, interpolation: int = cv2.INTER_LINEAR
) -> np.ndarray:
    """Found at `long_side`, as in the pipeline, and brought back to the size of the mask."""
    scale = min(1.0, long_side / max(rgb.shape))
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.resize(estimator(small[None])[0], rgb.shape[1::-1], interpolation=interpolation)


def measure_segmentation(data: Path, split: Split) -> None:
    params = SegmentationParams()
    segmenter, classes = Segmenter(params), len(VOC_CLASSES)

    def report(name: str, items: list[Masked], look: str) -> None:
        tables = np.zeros((len(items), classes, classes))
        for table, item in zip(tables, items, strict=True):
            rgb = LOOKS[look](item.rgb)
            guess = map_of(
                lambda p: segmenter(p).classes, rgb, params.long_side, cv2.INTER_NEAREST_EXACT
            )
            np.add.at(table, (item.mask[item.mask != VOID], guess[item.mask != VOID]), 1)
        both = tables.diagonal(0, 1, 2)
        either = tables.sum(1) + tables.sum(2) - both
        iou = both.sum(0) / np.maximum(either.sum(0), 1)
        draws = np.random.default_rng(0).integers(len(items), size=(1000, len(items)))
        resampled = both[draws, PERSON].sum(1) / either[draws, PERSON].sum(1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        print(
            f"segmentation, {len(items)} of {name}, {look}: person IoU {iou[PERSON]:.3f}"
            f" ({low:.3f} to {high:.3f}), mean IoU {iou[tables.sum((0, 2)) > 0].mean():.3f}"
        )

    scenes = read_voc(data / "masks/voc2007", split) + read_voc(data / "masks/coco", split)
    for look in LOOKS:
        report("voc2007 and coco", scenes, look)
    report("people", read_voc(data / "masks/people", split), "as they are")
    report_speed("segmentation", segmenter, params.long_side)


def measure_saliency(data: Path, split: Split) -> None:
    params = SaliencyParams()
    estimator = SaliencyEstimator(params)
    test = sorted(data.glob("masks/ecssd-test/*.jpg"))
    items = read_salient(test if split == "test" else duts_pictures(data, validation=True))
    for name, look in LOOKS.items():
        errors = [
            np.abs(map_of(estimator, look(i.rgb), params.long_side) / 255 - i.mask / 255).mean()
            for i in items
        ]
        margin = 1.96 * np.std(errors) / np.sqrt(len(errors))
        print(f"saliency, {len(items)} pictures, {name}: MAE {np.mean(errors):.4f} +- {margin:.4f}")
    print(f"saliency, an empty map: MAE {np.mean([i.mask.mean() / 255 for i in items]):.4f}")
    report_speed("saliency", estimator, params.long_side)


def film_pairs(data: Path, long_side: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Frames a quarter of a second apart, spread evenly over each film, and not across a cut."""
    for film in sorted(data.glob("films/*.mp4")):
        info = probe(film)
        gap, frames = round(info.rate / 4), int((info.duration_s or 0) * info.rate)
        cuts = np.atleast_1d(
            np.genfromtxt(data / "cuts" / f"{film.stem}.csv", delimiter=",", names=True)
        )
        starts = [
            int(start)
            for start in np.linspace(0, frames, PAIRS_A_FILM + 2)[1:-1]
            if not ((cuts["first_frame"] <= start + gap) & (cuts["last_frame"] >= start)).any()
        ]
        wanted = sorted({*starts, *(start + gap for start in starts)})
        rgb = {p.index: p.rgb for p in read_pictures(film, long_side=long_side, wanted=wanted)}
        yield from ((rgb[start], rgb[start + gap]) for start in starts)


def warping_error(first: np.ndarray, second: np.ndarray, flow: np.ndarray) -> float:
    """The mean difference, in grey levels, between `first` and `second` warped back onto it."""
    height, width = flow.shape[:2]
    where = flow + np.dstack(np.meshgrid(range(width), range(height))).astype(np.float32)
    back = cv2.remap(second, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return float(cv2.absdiff(first, back).mean())


def measure_flow(data: Path, split: Split) -> None:
    params = FlowParams()
    models = {
        "shipped": load_flow(params),
        "DIS fast": dis_flow,
        "DIS medium": partial(dis_flow, preset=cv2.DISOPTICAL_FLOW_PRESET_MEDIUM),
        "no flow": lambda first, _: np.zeros((*first.shape[:3], 2), np.float32),
    }
    rng = np.random.default_rng(1 if split == "test" else 2)
    props = load_props(data, held_out=split == "test")
    pairs = list(islice(render_pairs(rng, props), RENDERED_PAIRS))
    first, second, truth = map(
        np.stack, zip(*((p.first, p.second, p.flow) for p in pairs), strict=True)
    )
    band = np.digitize(np.linalg.norm(truth, axis=3).mean((1, 2)), [1, 5])
    real = list(film_pairs(data, params.long_side)) if split == "test" else []
    print(f"flow: {np.bincount(band)} rendered pairs under 1 px, 1 to 5, over 5; {len(real)} real")
    for name, model in models.items():
        errors = np.linalg.norm(model(first, second) - truth, axis=3).mean((1, 2))
        bands = ", ".join(f"{errors[band == index].mean():.3f}" for index in range(3))
        print(f"flow, {name}: end-point error {errors.mean():.3f} px ({bands})")
        if real:
            warps = [warping_error(a, b, model(a[None], b[None])[0]) for a, b in real]
            print(f"flow, {name}: warping error on films {np.mean(warps):.2f}")
        report_speed(f"flow, {name}", model, params.long_side, stacks=2)


def main() -> None:
    measures = {
        "flow": measure_flow,
        "segmentation": measure_segmentation,
        "saliency": measure_saliency,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("networks", nargs="*", help="default: all three")
    parser.add_argument("--validation", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.networks) - set(measures):
        parser.error(f"unknown network {unknown.pop()}; use {', '.join(measures)}")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for name in arguments.networks or measures:
        measures[name](arguments.data, "validation" if arguments.validation else "test")


if __name__ == "__main__":
    main()
