"""`filmgrammar init`: a study of the user's own."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from filmgrammar.progress import say


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or one that you already use.")
    ],
) -> None:
    """Make a study, to train models on your own films. No file is overwritten.

    Example: filmgrammar init my-study
    """
    from filmgrammar.study.init import make_study

    make_study(folder)
    say(
        "\nPut films in films/, and label them in labels/, by `filmgrammar review` or by\n"
        "`filmgrammar import`. Until then a rendered sample stands in. To train and test:\n\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  dvc repro\n"
        "  git add . && git commit -m 'First run'   # what `dvc metrics diff` compares with"
    )
