"""`filmgrammar analyze`: the labelled shot table."""

from pathlib import Path
from typing import Annotated

import typer

from filmgrammar.cli.options import Outputs, Paths, Ray


def analyze(
    paths: Paths,
    outputs: Outputs = None,
    shots: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Use the boundaries of this label file, shot table or edit list."
        ),
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Take each clip or still picture for one shot.")
    ] = False,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use models that `dvc repro` trained.")
    ] = None,
    ray: Ray = None,
) -> None:
    """Find the shots, and name the scale and camera movement of each.

    Example: filmgrammar analyze film.mp4 -o shots.csv
    """
    from filmgrammar.analysis.job import analysis
    from filmgrammar.analysis.summary import summary
    from filmgrammar.cli.batch import finish
    from filmgrammar.exports.write import check_outputs
    from filmgrammar.video.discover import find_films

    films = find_films(paths, stills=whole)
    check_outputs(outputs or [], filter(None, [shots]), films=films)
    finish(analysis(films, shots=shots, whole=whole, model=model, ray=ray), outputs or [], summary)
