"""`filmgrammar shots`: boundaries only."""

from typing import Annotated

import typer

from filmgrammar.cli.options import Outputs, Paths, Ray


def shots(
    paths: Paths,
    outputs: Outputs = None,
    detector: Annotated[
        str | None,
        typer.Option(help="Use PySceneDetect's adaptive, content, hash, histogram or threshold."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The detector's threshold. Lower finds more shots.")
    ] = None,
    min_frames: Annotated[int | None, typer.Option(help="The shortest shot, in frames.")] = None,
    every_frame: Annotated[
        bool, typer.Option("--every-frame", help="Decode all frames of large H.264 and HEVC films.")
    ] = False,
    ray: Ray = None,
) -> None:
    """Find where each shot begins, and whether by a cut, a dissolve or a fade.

    Example: filmgrammar shots film.mp4 -o shots.csv
    """
    from pydantic import ValidationError

    from filmgrammar.cli.batch import finish
    from filmgrammar.errors import InputError
    from filmgrammar.exports.write import check_outputs
    from filmgrammar.params.shots import ShotsParams
    from filmgrammar.shots.batch import detected
    from filmgrammar.video.discover import find_films

    given = {"detector": detector, "threshold": threshold, "min_frames": min_frames}
    given["every_frame"] = every_frame
    try:
        params = ShotsParams.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        option = str(fault["loc"][0]).replace("_", "-")
        raise InputError(f"--{option}: {fault['msg'].removeprefix('Value error, ')}.") from error
    films = find_films(paths)
    check_outputs(outputs or [], [], films=films)
    finish(detected(((film, params) for film in films), ray=ray), outputs or [])
