"""The formats that hold the whole shot table: CSV, JSON and Parquet."""

import json
from pathlib import Path

import pandas as pd

from filmgrammar.shots.saved import FORMULA


def csv_text(table: pd.DataFrame) -> str:
    guarded = {
        name: table[name].str.replace(f"^({FORMULA})", r"'\1", regex=True)
        for name in table.select_dtypes("str")
    }
    return table.assign(**guarded).to_csv(index=False, lineterminator="\r\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    text = csv_text(table)
    # Excel takes a file for UTF-8 only by its byte-order mark, which plain ASCII can do without.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def write_json(table: pd.DataFrame, path: Path) -> None:
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    path.write_text(json.dumps(rows, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.to_parquet(file, index=False)
