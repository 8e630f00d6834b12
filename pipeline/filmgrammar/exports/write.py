"""Writing a shot table in the format that a file's extension names, without harming any file."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.exports.limits import CannotHoldError, foresee
from filmgrammar.exports.protect import check_no_work_is_lost, check_places
from filmgrammar.exports.tables import screen_text
from filmgrammar.files import whole_file
from filmgrammar.progress import say
from filmgrammar.video.discover import Film

# Each takes the table and a path, and is imported only when it is needed.
WRITERS = {
    ".csv": "exports.tables:write_csv",
    ".parquet": "exports.tables:write_parquet",
    ".json": "exports.tables:write_json",
    ".html": "report.page:write_report",
    ".otio": "exports.otio:write_otio",
    ".xml": "exports.fcp:write_fcp",
    ".edl": "exports.edl:write_edl",
    ".ale": "exports.ale:write_ale",
    ".eaf": "exports.elan:write_eaf",
    ".vtt": "exports.subtitles:write_vtt",
    ".srt": "exports.subtitles:write_srt",
}
WHOLE_TABLE = (".csv", ".parquet", ".json")


def check_outputs(
    outputs: Sequence[Path],
    inputs: Iterable[Path],
    *,
    films: Sequence[Film] = (),
    kept: pd.DataFrame | None = None,
) -> None:
    """Raise InputError, before any work is done, for an output that can't or mustn't be written.

    `films` are about to be analysed. `kept` holds corrections that lie safe in other files.
    """
    for path in outputs:
        if path.suffix.lower() not in WRITERS:
            raise InputError(f"{path}: unknown format. End its name in {', '.join(WRITERS)}.")
    check_places(outputs, [*inputs, *(film.path for film in films)])
    for path in outputs:
        check_no_work_is_lost(path, kept)
        try:
            foresee(path.suffix.lower(), films)
        except CannotHoldError as cause:
            raise InputError(f"{path}: {cause}") from cause


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write the file whole or not at all."""
    check_outputs([path], [])
    _write(table, path)


def _write(table: pd.DataFrame, path: Path) -> None:
    suffix = path.suffix.lower()
    writer = resolve_name(f"filmgrammar.{WRITERS[suffix]}")
    try:
        with whole_file(path) as draft:
            writer(table, draft, **({"final_path": path} if suffix == ".html" else {}))
    except CannotHoldError as cause:
        raise InputError(f"{path}: {cause}") from cause


def deliver(table: pd.DataFrame, outputs: Sequence[Path], *, is_fresh: bool = True) -> None:
    """Write every output that can be written, or print the table if there is none.

    The outputs have been through `check_outputs`. InputError names those that failed. A table
    that `is_fresh` from an analysis, and is in none of the others, is saved first.
    """
    if not outputs and len(table):
        print(screen_text(table), flush=True)
    faults = {}
    for path in sorted(dict.fromkeys(outputs), key=lambda p: p.suffix.lower() not in WHOLE_TABLE):
        try:
            # An analysis lasts long enough for someone to correct the file that it replaces.
            (write_table if is_fresh else _write)(table, path)
        except InputError as error:
            faults[path] = str(error)
        except OSError as error:
            faults[path] = f"{path}: can't be written ({error.strerror or error})."
        else:
            say(f"{path}: {len(table)} shot(s) of {table['film'].nunique()} film(s)")
    if not faults:
        return
    lines = list(faults.values())
    is_safe = any(path.suffix.lower() in WHOLE_TABLE for path in set(outputs) - set(faults))
    if is_fresh and not is_safe and (rescued := _rescue(table, next(iter(faults)))):
        lines.append(f"The analysis is saved in {rescued}, which `filmgrammar export` converts.")
    raise InputError("\n".join(lines))


def _rescue(table: pd.DataFrame, failed: Path) -> Path | None:
    for folder in (failed.parent, Path(tempfile.gettempdir())):
        names = (f"{failed.stem}-shots{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
        with suppress(InputError, OSError):
            path = next(folder / name for name in names if not (folder / name).exists())
            write_table(table, path)
            return path
    return None
