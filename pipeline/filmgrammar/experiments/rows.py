"""The rows of the paper's tables, each a change of params, and which table holds which."""

from dataclasses import dataclass, field
from typing import Any, Literal

from filmgrammar.classes import TASKS, Task

Overrides = dict[str, Any]  # by dotted name, as `dvc exp run -S` takes them
Family = Literal["3d", "resnet50", "histograms", "ours"]  # a size treats each in its own way

SCALE: tuple[Task, ...] = ("scale",)
MOVEMENT: tuple[Task, ...] = ("movement",)


@dataclass(frozen=True)
class Row:
    title: str
    changes: Overrides = field(default_factory=dict)
    tasks: tuple[Task, ...] = TASKS
    family: Family = "3d"


# Stated in full, so that a study's own params cannot change what the rows stand for.
PAPER_MODEL: Overrides = {
    "model.architecture": "lwsrnet",
    "model.backbone": "c3d",
    "model.depth": 3,
    "model.frozen_stages": 0,
    "model.scale.modalities": ["frame", "segmentation", "saliency"],
    "model.scale.branches": ["scale"],
    "model.movement.modalities": ["frame", "flow"],
    "model.movement.branches": ["movement"],
    "features.encoder": "resnet50",
    "features.frames": 1,
    "train.random_frames": True,
    "train.loss.scale": "cross_entropy",
    "train.loss.movement": "focal",
    "train.static_alpha": 0.3,
    "train.focal_gamma": 2,
}


def _baseline(title: str, name: str, family: Family, tasks: tuple[Task, ...] = TASKS) -> Row:
    return Row(title, {"model.architecture": name}, tasks, family)


def _reading(tasks: tuple[Task, ...], *modalities: str) -> Row:
    changes = {f"model.{task}.modalities": list(modalities) for task in tasks}
    return Row(f"LWSRNet, {' + '.join(modalities)}", changes, tasks)


BASELINE_ROWS = {
    "dcr": _baseline("DCR", "dcr", "histograms"),
    "camhid": _baseline("CAMHID", "camhid", "histograms"),
    "2dmh": _baseline("2DMH", "2dmh", "histograms"),
    "ro-textcnn": _baseline("RO-TextCNN", "ro_textcnn", "histograms", MOVEMENT),
    "vh-pooling": _baseline("VH-Pooling", "vh_pooling", "resnet50", SCALE),
    "r3d": _baseline("R3D", "r3d", "3d"),
    "i3d": _baseline("I3D-ResNet50", "i3d", "resnet50"),
    "tsn": _baseline("TSN-ResNet50", "tsn", "resnet50"),
    "sgnet": _baseline("SGNet", "sgnet", "resnet50"),
}
ROWS = BASELINE_ROWS | {
    "lwsrnet": Row("LWSRNet"),
    "kinetics": Row("LWSRNet, from Kinetics", tasks=SCALE),
    "ours": Row("ours", family="ours"),
    "depth-2": Row("LWSRNet, depth 2", {"model.depth": 2}),
    "depth-4": Row("LWSRNet, depth 4", {"model.depth": 4}),
    "r3d-blocks": Row("LWSRNet, R3D blocks", {"model.backbone": "r3d"}),
    "r2plus1d-blocks": Row("LWSRNet, R(2+1)D blocks", {"model.backbone": "r2plus1d"}),
    "frame": _reading(TASKS, "frame"),
    "flow": _reading(MOVEMENT, "flow"),
    "frame-segmentation": _reading(SCALE, "frame", "segmentation"),
    "frame-saliency": _reading(SCALE, "frame", "saliency"),
    "all-four": _reading(MOVEMENT, "frame", "flow", "segmentation", "saliency"),
    "no-branch": Row("LWSRNet, no branch", {f"model.{task}.branches": [] for task in TASKS}),
}

TABLES = {
    "overall": (*BASELINE_ROWS, "frame", "lwsrnet", "kinetics", "ours"),
    "depth": ("depth-2", "lwsrnet", "depth-4"),
    "backbone": ("r2plus1d-blocks", "r3d-blocks", "lwsrnet"),
    "modalities": ("frame", "flow", "frame-segmentation", "frame-saliency", "lwsrnet", "all-four"),
    "branches": ("no-branch", "lwsrnet"),
    "efficiency": (),  # counted, not trained
}
EFFICIENCY = ("r3d", "i3d", "tsn", "sgnet", "lwsrnet", "ours")
