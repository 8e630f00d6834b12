"""The `filmgrammar` command. Each subcommand imports what it needs only when it runs."""

import typer

from filmgrammar.cli.analyze import analyze
from filmgrammar.cli.importing import import_
from filmgrammar.cli.review import review
from filmgrammar.cli.score import score
from filmgrammar.cli.shots import shots
from filmgrammar.errors import reported

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(analyze)
app.command()(shots)
app.command()(score)
app.command()(review)
app.command("import")(import_)


@app.callback()
def about() -> None:
    """Name the scale and camera movement of every shot in a film."""


def main() -> None:
    with reported():
        app()
