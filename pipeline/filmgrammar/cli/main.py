"""The `filmgrammar` command. Each subcommand imports what it needs only when it runs."""

from importlib import import_module
from pkgutil import iter_modules

import typer

from filmgrammar.cli import commands
from filmgrammar.errors import reported

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for _, name, _ in iter_modules(commands.__path__):
    app.command(name.rstrip("_"))(getattr(import_module(f"{commands.__name__}.{name}"), name))


@app.callback()
def about() -> None:
    """Name the scale and camera movement of every shot in a film."""


def main() -> None:
    with reported():
        app()
