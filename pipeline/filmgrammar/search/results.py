"""Handing the found shots over: as tables, a contact sheet and clips."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.protect import check_places
from filmgrammar.exports.write import check_outputs, deliver
from filmgrammar.progress import say
from filmgrammar.search.gather import Gathered


def hand_over(
    found: pd.DataFrame,
    given: Gathered,
    outputs: Sequence[Path],
    *,
    sheet: Path | None = None,
    clips: Path | None = None,
) -> None:
    """Every path is checked before anything is written, and one failure costs no other output."""
    check_outputs(outputs, given.inputs, kept=given.table)
    steps: list[Callable[[], None]] = [partial(deliver, found, outputs, is_fresh=False)]
    if sheet:
        from filmgrammar.search.contact import check_sheet, write_sheet

        check_sheet(sheet, len(found))
        check_places([sheet], given.inputs)
        steps.append(partial(write_sheet, found, sheet))
    if clips:
        from filmgrammar.search.clips import clip_paths, write_clips

        paths = clip_paths(found, clips)
        check_places(paths, given.inputs)
        steps.append(partial(write_clips, found, paths, clips))
    say(f"{len(found)} of {len(given.table)} shot(s) fit.")
    faults = []
    for step in steps:
        try:
            step()
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
