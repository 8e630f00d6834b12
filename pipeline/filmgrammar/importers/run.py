"""One import, from the given files to a plan of what to write."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from filmgrammar.classes import MOVIESHOTS, TASKS, Task
from filmgrammar.errors import InputError
from filmgrammar.importers import folders, fullshots, movieshots
from filmgrammar.importers.cinescale import plan_cinescale
from filmgrammar.importers.classes import Translator
from filmgrammar.importers.clips import SOURCE_PATTERN, Clip, plan_clips
from filmgrammar.importers.formats import format_of, read_json
from filmgrammar.importers.plan import Plan
from filmgrammar.importers.ranges import plan_ranges
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import ROUNDS, label_files, round_folders
from filmgrammar.labels.names import FilmNames
from filmgrammar.params.data import DataParams
from filmgrammar.params.labels import LabelsParams
from filmgrammar.shots.edits import own_edits_file
from filmgrammar.shots.exported import read_exported
from filmgrammar.shots.given import given_boundaries
from filmgrammar.video.discover import Film, find_films
from filmgrammar.video.probe import probe


@dataclass(frozen=True, kw_only=True)
class Request:
    sources: Sequence[Path]
    films: Path | None = None  # where the films or clips lie now, if not in data.films
    name: str | None = None
    maps: Mapping[Task, Mapping[str, str]] = field(default_factory=dict)
    source_pattern: str | None = None


def plan_import(request: Request, data: DataParams, params: LabelsParams) -> Plan:
    plan = Plan(data)
    formats = {path: format_of(path) for path in request.sources}
    first, kind = next(iter(formats.items()))
    if kind == "movieshots" and set(formats.values()) == {kind}:
        _plan_movieshots(plan, request, params)
    elif set(formats.values()) == {"labels"}:
        mapped = Translator(params, request.maps).params
        plan_ranges(plan, request.sources, _films_beside(first, request, data), mapped)
    elif set(formats.values()) <= {"cinescale", "boundaries"}:
        films, translator = _films(request, data), Translator(params, request.maps)
        for path, each in formats.items():
            sole = len(formats) == 1 and _names_one_film(request)
            for film in _exported_films(path, films) or [_film_of(path, films, sole=sole)]:
                name, clock = plan.place(film), Clock.of_video(probe(film.path))
                if each == "cinescale":
                    plan_cinescale(plan, path, name, clock, translator)
                else:
                    _plan_boundaries(plan, path, name, clock, params)
    elif len(formats) > 1:
        raise InputError(
            "These are not imported together. Give one data set, or files of one kind."
        )
    elif kind == "fullshots":
        translator, films = Translator(params, request.maps), _films(request, data)
        found = fullshots.find_clips(first, read_json(first), films, translator, _pattern(request))
        translator.check(first)
        _plan_found(plan, request, "fullshots", *found)
    else:
        translator = Translator(params, request.maps)
        clips = folders.find_clips(first, find_films([first]), translator, _pattern(request))
        _plan_found(plan, request, first.resolve().name, clips, [])
    return plan


def _plan_movieshots(plan: Plan, request: Request, params: LabelsParams) -> None:
    """Its MS and LS are not the paper's, so without a map the study takes on its classes."""
    own = {
        str(task): MOVIESHOTS[task]
        for task in TASKS
        if not request.maps.get(task) and set(params.classes(task)) != set(MOVIESHOTS[task])
    }
    if own and (label_files(plan.data.labels) or round_folders(plan.data.labels)):
        raise InputError(
            f"{plan.data.labels}: holds labels in other classes than MovieShots'. Import it into a "
            "study of its own, or map its classes, as in --scale-map ECS=ECU,CS=CU,MS=MS,FS=LS,"
            "LS=ELS --movement-map motion="
        )
    try:
        params = LabelsParams.model_validate(params.model_dump() | own)
    except ValidationError as error:
        raise InputError("labels.aliases names classes that MovieShots lacks. Empty it.") from error
    plan.classes |= own
    entries = []
    for path in request.sources:
        is_json = path.suffix.lower() == ".json"
        entries += (
            movieshots.json_entries(path, read_json(path))
            if is_json
            else movieshots.csv_entries(path)
        )
    translator = Translator(params, request.maps)
    found = movieshots.find_clips(entries, _films(request, plan.data), translator)
    translator.check(request.sources[0])
    _plan_found(plan, request, "movieshots", *found)


def _plan_found(
    plan: Plan, request: Request, usual_name: str, clips: list[Clip], missing: list[str]
) -> None:
    name, where = request.name or usual_name, request.films or plan.data.films
    if name in ("", ROUNDS) or re.search(r"^\.|[\\/:]", name):
        raise InputError(f'The set can\'t be named "{name}". Give a plain word as --name.')
    if not clips:
        like = f", such as {missing[0]}" if missing else ""
        raise InputError(
            f"{where}: holds none of the clips of {request.sources[0]}{like}. "
            "Give their folder with --films."
        )
    plan_clips(plan, clips, name)
    if missing:
        plan.notes.append(
            f"warning: {len(missing)} listed clips are not in {where} and were passed over, "
            f"such as {missing[0]}."
        )


def _plan_boundaries(plan: Plan, path: Path, film: str, clock: Clock, params: LabelsParams) -> None:
    boundaries = given_boundaries(path, {film: clock}, params.first_timecode).get(film)
    if boundaries is None:
        raise InputError(f"{path}: lists no shots of {film}. Check the file and --films.")
    rows = [("add", frame, how) for frame, how in boundaries.items() if frame or how != "cut"]
    target = own_edits_file(plan.data.edits, film)
    plan.add_table(target, [("action", "frame", "transition"), ("only", "", ""), *rows])
    plan.notes.append(f"{target}: {len({0, *boundaries})} shots, in place of detection.")


def _films(request: Request, data: DataParams) -> list[Film]:
    try:
        return find_films([request.films or data.films])
    except InputError as error:
        if request.films:
            raise
        raise InputError(
            f"{data.films}: holds no films. Say where they lie with --films."
        ) from error


def _films_beside(source: Path, request: Request, data: DataParams) -> list[Film]:
    """A folder of label files may hold their films too."""
    if source.is_dir() and not request.films:
        with suppress(InputError):
            return find_films([source])
    return _films(request, data)


def _names_one_film(request: Request) -> bool:
    return request.films is not None and request.films.is_file()


def _exported_films(path: Path, films: Sequence[Film]) -> list[Film]:
    """Those of the films that a file from `filmgrammar export` names."""
    if (shots := read_exported(path)) is None:
        return []
    names = FilmNames(film.name for film in films)
    named = {fit for name in shots["film"].dropna().unique() for fit in names.candidates(name)}
    return [film for film in films if film.name in named]


def _film_of(path: Path, films: Sequence[Film], *, sole: bool) -> Film:
    if sole:
        return films[0]
    by_name = {film.name: film for film in films}
    try:
        return by_name[FilmNames(by_name).resolve(path.stem.removesuffix("-Scenes"))]
    except ValueError as cause:
        raise InputError(f"{path}: {cause}. Give the film's file with --films.") from cause


def _pattern(request: Request) -> re.Pattern[str]:
    try:
        pattern = re.compile(request.source_pattern or SOURCE_PATTERN)
    except re.error as error:
        raise InputError(f"--source-pattern: not a regular expression ({error}).") from error
    if not pattern.groups:
        raise InputError("--source-pattern: put brackets around the source film, as in '(.*)_'.")
    return pattern
