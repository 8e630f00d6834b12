"""Reading saved shot tables back, as they were written or as a spreadsheet saved them again."""

import csv
import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from filmgrammar.errors import InputError
from filmgrammar.sheet import FORMULA, NoHeaderError, plain
from filmgrammar.shots.table import DTYPES, FORMAT_VERSION, typed

SUFFIXES = (".csv", ".json", ".parquet", ".tsv", ".xlsx")
REQUIRED = ("film", "shot", "start_frame", "end_frame", "start_s", "end_s")
_TEXT = pa.large_string()
_ARROW = {"str": _TEXT, "int64": pa.int64(), "float64": pa.float64(), "boolean": pa.bool_()}
_TYPES = {name: _ARROW[dtype.lower()] for name, dtype in DTYPES.items()}
_PLAIN_NAMES = {"", *map(plain, DTYPES)}
_ADVICE = "Give a .csv, .json or .parquet file from `filmgrammar shots` or `analyze`."


class NotATableError(InputError):
    """The file is something other than a shot table, sound or damaged."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path}: not a readable shot table ({cause}). {_ADVICE}")


def read_table(path: Path) -> pd.DataFrame:
    """The table that `write_table` wrote, with any labels that were corrected in it since."""
    return joined({path: read_columns(path)}).reset_index(drop=True)


def read_columns(path: Path) -> pa.Table:
    """One file's cells. Arrow costs far less for each file than pandas, which `joined` gives."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    if suffix not in SUFFIXES:
        raise NotATableError(path, f"its name doesn't end in {', '.join(SUFFIXES)}")
    try:
        table = {".json": _read_json, ".parquet": _read_parquet}.get(suffix, _read_sheet)(path)
        if missing := [name for name in REQUIRED if name not in table.column_names]:
            raise NotATableError(path, f"it has no column {missing[0]}")
        if empty := [name for name in REQUIRED if table[name].null_count]:
            raise ValueError(f"a row has no {empty[0]}")
        if "rate" in table.column_names and 0 < table["rate"].null_count < len(table):
            film = table["film"].filter(table["rate"].is_null())[0]
            raise InputError(f'{path}: a row of "{film}" has no rate. If it is no shot, remove it.')
        schema = pa.schema((f.name, _TYPES.get(f.name, f.type)) for f in table.schema)
        return table if table.schema == schema else table.cast(schema)
    except (ValueError, TypeError, OverflowError, RecursionError, pa.ArrowException) as error:
        raise InputError(str(NotATableError(path, error))) from error


def joined(files: dict[Path, pa.Table]) -> pd.DataFrame:
    """The files' rows as one checked table, indexed by the file that each came from."""
    whole = pa.concat_tables(_alike(list(files.values())), promote_options="default")
    table = whole.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype()}.get, ignore_metadata=True)
    numbers = np.repeat(np.arange(len(files)), [len(part) for part in files.values()])
    table.index = pd.CategoricalIndex(pd.Categorical.from_codes(numbers, list(map(str, files))))
    version = table.get("format_version", pd.Series(np.nan, table.index))
    table = typed(table.assign(format_version=version.fillna(FORMAT_VERSION)))
    if (newer := table["format_version"] > FORMAT_VERSION).any():
        raise InputError(f"{newer.idxmax()}: written by a newer filmgrammar. Upgrade to open it.")
    _check_ranges(table)
    exact = {text: _exact_rate(table, text) for text in table["rate"].dropna().unique()}
    if changed := {text: rate for text, rate in exact.items() if text != rate}:
        table["rate"] = table["rate"].replace(changed)
    return table


def check_has(table: pd.DataFrame, column: str, purpose: str) -> None:
    """Raise InputError if a column that was deleted in a spreadsheet is needed after all."""
    if table[column].isna().any():
        raise InputError(f"the table has no {column}, which {purpose} need. Keep that column.")


def place_of(table: pd.DataFrame, wrong: pd.Series) -> str:
    """Where the first wrong row of a `joined` table lies, for a message."""
    row = table.iloc[int(wrong.to_numpy().argmax())]
    return f"{row.name}, shot {row['shot']} of {row['film']}"


def _check_ranges(table: pd.DataFrame) -> None:
    for unit in ("frame", "s"):
        start, end = table[f"start_{unit}"], table[f"end_{unit}"]
        in_order = start < end if unit == "frame" else start <= end
        if (wrong := ~((start >= 0) & in_order & np.isfinite(end))).any():
            raise InputError(
                f"{place_of(table, wrong)}: start_{unit} must lie from 0 to before end_{unit}. "
                "Mend it."
            )


def _exact_rate(table: pd.DataFrame, text: str) -> str:
    with suppress(ValueError, ZeroDivisionError):
        if "e" not in text.lower() and (rate := Fraction(text.replace(",", "."))) > 0:
            return f"{rate.numerator}/{rate.denominator}"
    raise InputError(
        f'{place_of(table, table["rate"] == text)}: "{text}" is not a frame rate. '
        "If a spreadsheet made a date of it, write it as 25, 12.5 or 24000/1001."
    )


def _alike(tables: Sequence[pa.Table]) -> list[pa.Table]:
    """A user's own column becomes text if the files disagree on its type."""
    types = defaultdict(set)
    for schema in {table.schema.remove_metadata() for table in tables}:
        for field in schema:
            types[field.name].add(field.type)
    if not (odd := {name for name in types if len(types[name]) > 1}):
        return list(tables)
    return [
        table.cast(pa.schema((f.name, _TEXT if f.name in odd else f.type) for f in table.schema))
        for table in tables
    ]


def _read_sheet(path: Path) -> pa.Table:
    table = _read_plain_csv(path) if path.suffix.lower() == ".csv" else None
    if table is None:
        from filmgrammar.shots.resaved import read_cells

        try:
            cells = read_cells(path, REQUIRED)
        except NoHeaderError as error:
            raise NotATableError(path, f"no header has {', '.join(REQUIRED)}") from error
        table = pa.table({name: pa.array(cells[name], _TYPES.get(name, _TEXT)) for name in cells})
    for at, (field, cells) in enumerate(zip(table.schema, table.columns, strict=True)):
        if field.type == _TEXT and pc.any(pc.starts_with(cells, "'")).as_py():
            bare = pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")
            table = table.set_column(at, field, bare)
    return table


def _read_plain_csv(path: Path) -> pa.Table | None:
    """The quick way, for a file that is laid out as it was written."""
    with path.open("rb") as file, suppress(ValueError, csv.Error):
        names = next(csv.reader([file.readline(100_000).decode("utf-8-sig")]), [])
        respelt = any(plain(name) in _PLAIN_NAMES for name in names if name not in DTYPES)
        if respelt or len(set(names)) < len(names) or not set(REQUIRED) <= set(names):
            return None
        file.seek(0)
        table = pyarrow.csv.read_csv(
            file,
            pyarrow.csv.ReadOptions(use_threads=False, block_size=1 << 23),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types={name: _TYPES.get(name, _TEXT) for name in names},
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        # A quote left open in a last column of text would swallow the rows below it.
        last = table[names[-1]]
        swallows = last.type == _TEXT and pc.any(pc.match_substring(last, "\n")).as_py()
        if not swallows and not any(table[name].null_count for name in REQUIRED):
            return table
    return None


def _read_json(path: Path) -> pa.Table:
    rows = json.loads(path.read_bytes())
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise NotATableError(path, "it is not a list of rows")
    names = {name: None for row in rows for name in row} if rows else DTYPES
    return pa.table({name: [row.get(name) for row in rows] for name in names})


def _read_parquet(path: Path) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as file:
        table = ParquetFile(file).read(use_threads=False)
    return table.select([name for name in table.column_names if not name.startswith("__index")])
