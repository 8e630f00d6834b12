"""`filmgrammar tables`: the experiments behind the paper's result tables, and the tables."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def tables(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TABLE]...",
            help="overall, depth, backbone, modalities, branches or efficiency. None: all.",
        ),
    ] = None,
    size: Annotated[
        Literal["laptop", "paper"],
        typer.Option(help="Small networks for a CPU, or params.paper.txt, which needs a GPU."),
    ] = "laptop",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How often each row is trained.")] = 3,
    kinetics: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A checkpoint for the Kinetics row."),
    ] = None,
    dry: Annotated[bool, typer.Option("--dry", help="List the experiments; run none.")] = False,
) -> None:
    """Run the paper's experiments on this study, and write their tables to reports/tables.

    After an interruption, the same command goes on where it stopped.

    Example: filmgrammar tables depth branches --seeds 2
    """
    from filmgrammar.experiments.rows import TABLES
    from filmgrammar.experiments.tables import make_tables

    for text in make_tables(names or [*TABLES], size=size, seeds=seeds, kinetics=kinetics, dry=dry):
        print(text)
