"""What `filmgrammar analyze` and `filmgrammar.analyze` share: from options to labelled tables."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pyarrow as pa

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.network.card import model_file, read_model
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.batch import Given, read_shots, write_shots
from filmgrammar.shots.edits import edits_files, own_edits_file
from filmgrammar.shots.table import whole_table
from filmgrammar.study.layout import MODELS
from filmgrammar.study.params import Params
from filmgrammar.video.discover import Film, longer_name
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of, weights_digest
from filmgrammar.work.runner import Outcome, run
from filmgrammar.work.step import Job, Step


@dataclass(frozen=True)
class Found:
    """Shots that the detector is to find, and a person may have mended."""

    params: ShotsParams
    edits: Path


@dataclass(frozen=True)
class Analyze(Step):
    model: Path | None

    uses_gpu = True

    def recipe(self) -> str:
        code = code_digest(__name__), version("filmgrammar")
        return key_of("analyze", code, weights_digest(""), self.model and _own_weights(self.model))

    def load(self) -> Callable[..., None]:
        from filmgrammar.analysis.analyze import Analyzer

        analyzer = Analyzer(self.model)

        def labelled(film: Film, shots: Found | Given | None) -> pd.DataFrame:
            if isinstance(shots, Found):
                return analyzer.analyze(film, shots.params, shots.edits)
            return analyzer.label(film, shots.table(film) if shots else whole_table(film))

        return lambda path, film, shots: write_shots(path, labelled(film, shots))


def analysis(
    films: Sequence[Film],
    *,
    shots: Path | None = None,
    whole: bool = False,
    model: Path | None = None,
    ray: str | None = None,
    mended: bool = True,
) -> Outcome[pa.Table]:
    """Shots are found by the params, and if `mended` by the edits, of the current folder."""
    if shots and whole:
        raise InputError("--shots and --whole each say where the shots are. Give one of them.")
    params, step = Params.nearby(), Analyze(model)
    if shots:
        return _with_given_shots(step, films, shots, params.labels.first_timecode, ray)
    if whole:
        jobs = [Job(film.name, (film.path,), (film, None), "whole") for film in films]
    else:
        edits = params.data.edits if mended else Path(os.devnull)
        found, key = Found(params.shots, edits), str(params.shots)
        jobs = [
            Job(film.name, (film.path, *edits_files(edits, known.name)), (known, found), key)
            for film, known in zip(films, _as_mended(films, edits), strict=True)
        ]
    return run(step, jobs, read_shots, title="films", ray=ray)


def _as_mended(films: Sequence[Film], edits: Path) -> list[Film]:
    """The films, under the names by which `review` saved their edits."""
    taken = {film.name for film in films}

    def has_edits(name: str) -> bool:
        return name not in taken and own_edits_file(edits, name).exists()

    return [Film(longer_name(f.name, f.path.absolute(), has_edits), f.path) for f in films]


def _with_given_shots(
    step: Step, films: Sequence[Film], path: Path, first_timecode: str | None, ray: str | None
) -> Outcome[pa.Table]:
    from filmgrammar.shots.given import given_shots

    given, paths = given_shots(path, films, first_timecode, ray), {f.name: f.path for f in films}
    jobs = [
        Job(name, (paths[name],), (Film(name, paths[name]), s), (given.digests[name], s.boundaries))
        for name, s in given.results.items()
    ]
    outcome = run(step, jobs, read_shots, title="films", ray=ray)
    outcome.expect(given.digests, "changed while it was read. Run again.")
    outcome.faults |= given.faults
    return outcome


def _own_weights(folder: Path) -> list[object]:
    """Digests of a study's models, and of the checkpoints that their inputs are made with."""
    digests: list[object] = []
    for task in TASKS:
        for file in (model_file(folder, task), model_file(folder / MODELS, task)):
            digests.append(file.is_file() and content_digest(file))
            with suppress(InputError):  # loading the models says what is wrong with them
                inputs = read_model(file, task)[0].inputs.model_dump()
                digests += [weights_digest(n, p.get("checkpoint")) for n, p in inputs.items()]
    return digests
