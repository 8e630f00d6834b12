"""`filmgrammar score`: a shot table against label files."""

import json
from pathlib import Path
from typing import Annotated

import typer

from filmgrammar.cli.quick import uncollected


def score(
    table: Annotated[Path, typer.Argument(help="A shot table from `filmgrammar analyze`.")],
    labels: Annotated[Path, typer.Argument(help="A label file, or a folder of them.")],
) -> None:
    """Print, as JSON, how well a shot table agrees with labels.

    Example: filmgrammar score shots.csv labels/
    """
    with uncollected():
        from filmgrammar.evaluation.score import score_table
        from filmgrammar.search.gather import gather
        from filmgrammar.study.params import Params

        shots = gather([table], None, no_labels=True).table
        print(json.dumps(score_table(shots, labels, Params.nearby().labels), indent=2))
