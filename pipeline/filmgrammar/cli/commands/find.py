"""`filmgrammar find`: the shots of saved tables that fit a search."""

from pathlib import Path
from typing import Annotated, Any

import typer

from filmgrammar.cli.options import Films, Labels, NoLabels, Outputs, Rate, Tables, has_report
from filmgrammar.cli.quick import uncollected


def _words(choices: str) -> Any:
    return typer.Option(metavar="A,B", help=f"Any of {choices}.")


def _number(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


def find(
    tables: Tables,
    scale: Annotated[list[str] | None, _words("ECU, CU, MCU, MS, LS, ELS")] = None,
    movement: Annotated[
        list[str] | None, _words("static, push, pull, shake, pan, tilt, follow, boom")
    ] = None,
    direction: Annotated[list[str] | None, _words("left, right, up, down, in, out")] = None,
    kind: Annotated[list[str] | None, _words("picture, black, titles")] = None,
    transition: Annotated[list[str] | None, _words("cut, dissolve, fade")] = None,
    min_length: Annotated[float | None, _number("SECONDS", "At least this long.")] = None,
    max_length: Annotated[float | None, _number("SECONDS", "At most this long.")] = None,
    min_confidence: Annotated[
        float | None, _number("0-1", "At least this sure of the classes searched for.")
    ] = None,
    max_confidence: Annotated[
        float | None, _number("0-1", "At most this sure: the guesses worth checking.")
    ] = None,
    film: Films = None,
    rate: Rate = None,
    outputs: Outputs = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a contact sheet, as .jpg or .png.")
    ] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Cut each shot out, with its sound.")
    ] = None,
    labels: Labels = None,
    no_labels: NoLabels = False,
) -> None:
    """Search shot tables, and list, export or cut out the shots that fit.

    Example: filmgrammar find shots.csv --scale CU --movement push --min-length 2 --clips found/
    """
    with uncollected(unless=bool(sheet or clips) or has_report(outputs)):
        from filmgrammar.search.gather import gather
        from filmgrammar.search.query import Query
        from filmgrammar.search.results import hand_over

        query = Query(
            scale=scale or (),
            movement=movement or (),
            direction=direction or (),
            kind=kind or (),
            transition=transition or (),
            film=film or (),
            rate=rate,
            min_length=min_length,
            max_length=max_length,
            min_confidence=min_confidence,
            max_confidence=max_confidence,
        )
        given = gather(tables, labels, no_labels=no_labels)
        hand_over(query.select(given.table), given, outputs or [], sheet=sheet, clips=clips)
