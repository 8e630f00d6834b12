"""`filmgrammar import`: other data sets and edit lists, as a study's films, labels and edits."""

from pathlib import Path
from typing import Annotated

import typer

_PAIRS = "WORD=CLASS,..."


def import_(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE",
            help="Label files or their folder, MovieShots' JSON or CSV, FullShots' label.json, "
            "CineScale or PySceneDetect CSVs, edit lists, or clips in folders named by class.",
        ),
    ],
    films: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The film, or the folder of films or clips."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The folder and label file that a set of clips gets.")
    ] = None,
    scale_map: Annotated[
        str | None, typer.Option(metavar=_PAIRS, help="The source's scales, as 0=ECU,1=CU,9=")
    ] = None,
    movement_map: Annotated[
        str | None, typer.Option(metavar=_PAIRS, help="Its movements, as 0=static,1=pan")
    ] = None,
    source_pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="Its first group finds the film in a clip's name."),
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Copy films instead of linking.")] = False,
) -> None:
    """Bring labels, a data set or an edit list into the study here. Nothing is overwritten.

    Example: filmgrammar import ~/labels --films ~/films
    """
    from filmgrammar.importers.classes import parse_map
    from filmgrammar.importers.run import Request, plan_import
    from filmgrammar.study.params import Params

    params = Params.nearby()
    request = Request(
        sources=sources,
        films=films,
        name=name,
        maps={
            "scale": parse_map(scale_map, "scale"),
            "movement": parse_map(movement_map, "movement"),
        },
        source_pattern=source_pattern,
    )
    plan_import(request, params.data, params.labels).carry_out(copy=copy)
