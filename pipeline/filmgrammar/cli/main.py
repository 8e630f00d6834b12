"""The `filmgrammar` command. Each subcommand imports what it needs only when it runs."""

from importlib import import_module
from inspect import getdoc
from pkgutil import iter_modules
from typing import Annotated

import typer

from filmgrammar.cli import commands
from filmgrammar.errors import reported

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in (module.name for module in iter_modules(commands.__path__)):
    function = getattr(import_module(f"{commands.__name__}.{name}"), name)
    text = getdoc(function) or ""
    app.command(
        name.rstrip("_"),
        short_help=text.partition("\n\n")[0],
        help=text.replace("\n\nExample", "\n\n\b\nExample"),  # \b: an example is not rewrapped
    )(function)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"filmgrammar {version('filmgrammar')}")
        raise typer.Exit


@app.callback()
def about(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    """Name the scale and camera movement of every shot in a film.

    Example: filmgrammar analyze film.mp4 -o shots.csv -o report.html
    """


def main() -> None:
    with reported():
        app()
