"""Filling a film's shot table: kind, scale, movement, direction and speed."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from filmgrammar.analysis.evidence import Evidence, load_modalities, spreads_read
from filmgrammar.analysis.models import Model, load_models
from filmgrammar.analysis.one_pass import EarlyShots
from filmgrammar.analysis.titles import TitlesDetector
from filmgrammar.frames.extract import ShotPictures, shot_pictures
from filmgrammar.frames.record import Record
from filmgrammar.modalities.camera.path import CameraPath
from filmgrammar.network.blueprint import InputParams
from filmgrammar.network.inputs import shot_inputs
from filmgrammar.params.shots import ShotsParams
from filmgrammar.progress import track
from filmgrammar.shots.detect import detect_shots, is_watchable
from filmgrammar.shots.edits import edited_shots, edits_file
from filmgrammar.shots.table import typed
from filmgrammar.threads import in_threads, shot_threads
from filmgrammar.video.discover import Film

TITLES_FROM = 0.5
TITLES_INPUTS = InputParams()

Row = dict[str, Any]


class Analyzer:
    def __init__(self, model: Path | None = None) -> None:
        self.models = load_models(model)
        self.titles = TitlesDetector()
        readers = [({"features"}, TITLES_INPUTS)]
        for task, network in self.models.networks.items():
            path = {"camera"} if task == "movement" else set()  # for the direction and speed
            readers.append((network.blueprint.reads | path, network.blueprint.inputs))
        for names, inputs in readers:
            load_modalities(names, inputs)
        self._spreads = spreads_read(readers)

    def analyze(self, film: Film, params: ShotsParams, edits: Path) -> pd.DataFrame:
        """Find the film's shots, mend them by the folder `edits`, and label them."""
        if not is_watchable(film, params) or edits_file(edits, film.name).exists():
            return self.label(film, edited_shots(film, params, edits))
        with shot_threads(behind=True) as pool:
            early = EarlyShots(self._label_pictures, self.models.frames, pool)
            table = detect_shots(film, params, show_progress=True, watcher=early)
            rows = early.results(table)
        return self.label(film, table) if rows is None else self._filled(table, rows)

    def label(self, film: Film, table: pd.DataFrame) -> pd.DataFrame:
        """The film's table with every label a guess of these models."""
        rows = in_threads(self._label_pictures, shot_pictures(film.path, table, self.models.frames))
        return self._filled(table, track(rows, film.name, len(table)))

    def label_shot(self, frames: Record) -> Row:
        if frames["black"]:
            return {"kind": "black"}
        evidence = Evidence(frames)
        if self.titles(evidence.record({"features"}, TITLES_INPUTS)["features"]) >= TITLES_FROM:
            return {"kind": "titles"}
        row: Row = {"kind": "picture"}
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

    def _label_pictures(self, shot: ShotPictures) -> Row:
        return self.label_shot(shot.record(self._spreads))

    def _filled(self, table: pd.DataFrame, rows: Iterable[Row]) -> pd.DataFrame:
        return typed(table.assign(**pd.DataFrame(list(rows), table.index), model=self.models.name))


def guess(model: Model, evidence: Evidence) -> Row:
    blueprint = model.blueprint
    inputs = shot_inputs(evidence.record(blueprint.reads, blueprint.inputs), blueprint)
    chances = model.probabilities(inputs)
    task, name = blueprint.task, blueprint.classes[chances.argmax()]
    return {task: name, f"{task}_guess": name, f"{task}_confidence": round(float(chances.max()), 3)}
