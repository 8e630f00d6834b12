"""`filmgrammar stage`: how a study's dvc.yaml runs the package's stage scripts."""

import sys
from typing import Annotated

import typer

from filmgrammar.errors import InputError


def stage(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A stage of dvc.yaml.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="Handed on to the stage.")
    ] = None,
) -> None:
    """Run one stage of the study in this folder. `dvc repro` does this for you.

    Example: filmgrammar stage train scale
    """
    import runpy
    from pathlib import Path

    from filmgrammar.study.stamps import stage_scripts

    scripts = stage_scripts()
    if name not in scripts:
        raise InputError(f'"{name}" is not a stage. Use one of {", ".join(scripts)}.')
    if not Path("dvc.yaml").is_file():
        raise InputError(f"{Path.cwd()}: not a study. Make one with `filmgrammar init DIR`.")
    sys.argv[1:] = arguments or []
    runpy.run_path(str(scripts[name]), run_name="__main__")
