"""`filmgrammar review`: label shots in the browser."""

from pathlib import Path
from typing import Annotated

import typer


def review(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Films or folders. Without any: data.films."),
    ] = None,
    round_name: Annotated[
        str | None,
        typer.Option("--round", metavar="NAME", help="Label in a round that sees no other."),
    ] = None,
    blind: Annotated[bool, typer.Option("--blind", help="Show no guesses.")] = False,
    settle: Annotated[
        bool, typer.Option("--settle", help="Decide the shots on which the rounds differ.")
    ] = False,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Guess with a model from `dvc repro`.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of data.labels.")
    ] = None,
    edits: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of data.edits.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8240, or any that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Correct the model's guesses, mend boundaries and settle rounds, on a local web page.

    Example: filmgrammar review --round anna
    """
    from filmgrammar.review.choose import choose_setup
    from filmgrammar.review.server import serve

    setup = choose_setup(
        paths or [],
        round_name=round_name,
        blind=blind,
        settle=settle,
        model=model,
        labels=labels,
        edits=edits,
    )
    serve(setup, port, open_browser=browser)
