"""Filling a film's shot table: kind, scale, movement, direction and speed."""

from pathlib import Path
from typing import Any

import pandas as pd
from torch.utils.data import default_collate

from filmgrammar.analysis.evidence import Evidence, load_modalities
from filmgrammar.analysis.models import load_models
from filmgrammar.analysis.titles import TitlesDetector
from filmgrammar.frames.extract import extract
from filmgrammar.frames.record import Record
from filmgrammar.modalities.camera.path import CameraPath
from filmgrammar.network.blueprint import InputParams
from filmgrammar.network.inputs import shot_inputs
from filmgrammar.network.lwsrnet import LWSRNet
from filmgrammar.progress import track
from filmgrammar.shots.table import typed
from filmgrammar.video.discover import Film

TITLES_FROM = 0.5
TITLES_INPUTS = InputParams()


class Analyzer:
    def __init__(self, model: Path | None = None) -> None:
        self.models = load_models(model)
        self.titles = TitlesDetector()
        load_modalities({"features"}, TITLES_INPUTS)
        for network in self.models.networks.values():
            load_modalities(network.blueprint.reads, network.blueprint.inputs)

    def label(self, film: Film, table: pd.DataFrame) -> pd.DataFrame:
        """The film's table with every label a guess of these models."""
        records = track(extract(film.path, table, self.models.frames), film.name, len(table))
        found = pd.DataFrame([self.label_shot(record) for record in records], table.index)
        return typed(table.assign(**found, model=self.models.name))

    def label_shot(self, frames: Record) -> dict[str, Any]:
        if frames["black"]:
            return {"kind": "black"}
        evidence = Evidence(frames)
        if self.titles(evidence.record({"features"}, TITLES_INPUTS)["features"]) >= TITLES_FROM:
            return {"kind": "titles"}
        row: dict[str, Any] = {"kind": "picture"}
        if scale := self.models.networks.get("scale"):
            row |= guess(scale, evidence)
        is_still = len(frames["times"]) == 1
        if (movement := self.models.networks.get("movement")) and not is_still:
            row |= guess(movement, evidence)
            fitted = evidence.record({"camera"}, movement.blueprint.inputs)
            path = CameraPath(fitted["path"], float(fitted["path_step_s"]))
            name = row["movement"].lower()
            row["direction"], row["mixed"] = path.direction(name), path.is_mixed(name)
            row["speed"] = 0.0 if name == "static" else round(path.speed, 3)
        return row


def guess(network: LWSRNet, evidence: Evidence) -> dict[str, Any]:
    blueprint = network.blueprint
    inputs = shot_inputs(evidence.record(blueprint.reads, blueprint.inputs), blueprint)
    confidence, index = network.probabilities(default_collate([inputs]))[0].max(dim=0)
    task, name = blueprint.task, blueprint.classes[int(index)]
    return {task: name, f"{task}_guess": name, f"{task}_confidence": round(float(confidence), 3)}
