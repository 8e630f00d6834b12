"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH", help="Video files, or folders to search.")
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Work on a Ray cluster: its HOST:PORT, or auto. Stages read FILMGRAMMAR_RAY.",
    ),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .parquet, .json, .html, .otio, .xml, .edl, .ale, .eaf, .vtt or .srt file; "
        "may repeat. Without it the table is printed.",
    ),
]
Tables = Annotated[
    list[Path],
    typer.Argument(metavar="TABLE", help="Shot tables from `analyze`, or folders of them."),
]
Films = Annotated[
    list[str] | None,
    typer.Option(
        "--film", metavar="NAME", help="Only this film, folder or pattern ('day1/*'); may repeat."
    ),
]
Rate = Annotated[
    float | None,
    typer.Option(metavar="FPS", help="Only films of this frame rate, as an EDL or ALE needs."),
]
Labels = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH",
        help="Label files that correct the guesses. Default: labels/, where `review` saves them.",
    ),
]
NoLabels = Annotated[bool, typer.Option("--no-labels", help="Read no label files.")]


def has_report(outputs: list[Path] | None) -> bool:
    return any(path.suffix.lower() == ".html" for path in outputs or ())
