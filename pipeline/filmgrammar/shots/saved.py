"""Reading a saved shot table back."""

import json
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.shots.table import DTYPES, FORMAT_VERSION, typed

# Text that a spreadsheet would run as a formula. A CSV holds it behind one more apostrophe.
FORMULA = r"'*[=+\-@\t\r]"
REQUIRED = [name for name, dtype in DTYPES.items() if dtype == "int64"]
REQUIRED += ["film", "start_s", "end_s"]
TRUTH = {"true": True, "false": False}


def read_table(path: Path) -> pd.DataFrame:
    """The table that `write_table` wrote, with any labels that were corrected in it since."""
    readers = {".csv": _read_csv, ".json": _read_json, ".parquet": _read_parquet}
    if path.suffix.lower() not in readers:
        raise InputError(f"{path}: a shot table is a {', '.join(readers)} file. Give one of them.")
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    try:
        table = readers[path.suffix.lower()](path)
        missing = [name for name in REQUIRED if name not in table or table[name].isna().any()]
        if missing and (len(table) or len(table.columns)):
            raise ValueError(f"{missing[0]} is missing")
        table = typed(table)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{path}: not a readable shot table ({error}). "
            "Give a file from `filmgrammar shots` or `analyze`; a CSV must stay UTF-8."
        ) from error
    if (table["format_version"] > FORMAT_VERSION).any():
        raise InputError(f"{path}: written by a newer filmgrammar. Upgrade to open it.")
    return table


def _read_csv(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype="str", keep_default_na=False, na_values=[""]).dropna(how="all")
    for name in table:
        if DTYPES.get(name) == "boolean":
            table[name] = table[name].str.lower().astype(object).replace(TRUTH)
        else:
            table[name] = table[name].str.replace(f"^'({FORMULA})", r"\1", regex=True)
    return table.reset_index(drop=True)


def _read_json(path: Path) -> pd.DataFrame:
    return pd.DataFrame(json.loads(path.read_bytes()))


def _read_parquet(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        return pd.read_parquet(file)
