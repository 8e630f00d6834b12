"""Writing the report: a shot table's figures, pictures, script and style in one HTML file."""

import os
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from filmgrammar.classes import TASKS, Task
from filmgrammar.report.images import MOST_PICTURED, Images, images_of
from filmgrammar.report.palette import colours, ordered
from filmgrammar.report.pictures import CHANGED
from filmgrammar.report.rows import FilmShots, films_of
from filmgrammar.report.statistics import figures
from filmgrammar.sheet import FORMULA
from filmgrammar.study.params import Params

STATIC = Path(__file__).with_name("static")
SCRIPTS = ("base", "plot", "charts", "timeline", "compare", "player", "storyboard", "main")
MANY_FILMS = 12  # above this, files of one shot are taken together

Classes = Mapping[Task, Sequence[str]]


def write_report(table: pd.DataFrame, path: Path, *, final_path: Path | None = None) -> None:
    """`final_path` is where the page will lie, if not at `path`. Links to films start there."""
    content = page_content(table, (final_path or path).parent)
    script = "\n".join((STATIC / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    pages = Environment(loader=FileSystemLoader(STATIC), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    page = pages.get_template("page.html").render(
        content=content,
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        version=version("filmgrammar"),
    )
    path.write_text(page, encoding="utf-8", newline="\n")


def page_content(table: pd.DataFrame, folder: Path) -> dict[str, Any]:
    """All that the page's script is given. Its first view is of the whole table."""
    films, images, study = films_of(table), images_of(table), Params.nearby().labels
    classes, legend = {}, {}
    for task in TASKS:
        found = {name for film in films for shot in film.shots if (name := shot.labels[task].name)}
        classes[task], known = ordered(found, task, study.classes(task))
        shades = colours(len(classes[task]), in_order=known and task == "scale")
        legend[task] = {"names": classes[task], "colours": shades, "in_order": known}
    singles = [len(film.shots) == 1 and len(films) > MANY_FILMS for film in films]
    groups = [(film.name, [at]) for at, film in enumerate(films) if not singles[at]]
    if any(singles):
        groups.append(("Films with one shot", [at for at, is_one in enumerate(singles) if is_one]))
    if len(groups) != 1 or any(singles):
        name = f"{len(films):,} films" if films else "No shots"
        groups = [(name, list(range(len(films)))), *(groups if len(groups) > 1 else ())]
    return {
        "views": [_view(name, places, films, classes, images) for name, places in groups],
        "films": [_film(film, folder, images) for film in films],
        "classes": legend,
        "too_many": MOST_PICTURED if len(table) > MOST_PICTURED else None,
        "formula": FORMULA,
    }


def film_links(source: Path, folder: Path) -> list[str]:
    """Where a browser may find the film: by the way from the page, or else beside the page.

    A way that passes above the home folder would tell the user's name and places to whoever is
    sent the page, and is left out.
    """
    source, folder = source.parent.resolve() / source.name, folder.resolve()
    ways = [source.name]
    if source.anchor == folder.anchor:
        shared = Path(os.path.commonpath([source, folder]))
        if shared != Path(shared.anchor) and shared not in Path.home().resolve().parents:
            ways.insert(0, Path(os.path.relpath(source, folder)).as_posix())
    return [f"./{quote(way)}" for way in dict.fromkeys(ways)]


def _view(
    name: str, places: list[int], films: list[FilmShots], classes: Classes, images: Images
) -> dict[str, Any]:
    chosen = [films[at] for at in places]
    code = images.barcode(chosen[0]) if len(chosen) == 1 else None
    return {"name": name, "films": places, "barcode": code, **figures(chosen, classes)}


def _film(film: FilmShots, folder: Path, images: Images) -> dict[str, Any]:
    fault, is_still = images.faults.get(film.source), film.shots[0].is_still
    can_play = film.source and fault != CHANGED and not is_still
    return {
        "name": film.name,
        "links": film_links(Path(film.source), folder) if can_play else [],
        "origin_s": images.origins_s.get(film.source, 0),
        "fault": fault,
        "warning": film.warning,
        "has_gaps": film.has_gaps,
        "is_still": is_still,
        "shots": [
            {
                "number": shot.number,
                "frames": shot.end_frame - shot.start_frame,
                "start": shot.start_s,
                "end": shot.end_s,
                "length": None if is_still else shot.length_s,
                "transition": shot.transition if shot.start_frame else None,
                "kind": shot.kind,
                "direction": shot.direction,
                "picture": images.thumbnails.get(shot.row),
                **{
                    task: [label.name, label.confidence, label.by_person]
                    for task, label in shot.labels.items()
                    if label.name
                },
            }
            for shot in film.shots
        ],
    }
