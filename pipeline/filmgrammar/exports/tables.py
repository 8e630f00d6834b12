"""The formats that hold the whole shot table: CSV, JSON and Parquet. And the table on a screen."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from filmgrammar.sheet import FORMULA

SHOWN = [
    *("film", "shot", "start_frame", "start_s", "end_s", "transition", "kind"),
    *("scale", "scale_confidence", "movement", "movement_confidence", "direction", "speed"),
]


def csv_text(table: pd.DataFrame) -> str:
    """Built a column at a time, which is several times quicker than pandas' writer."""
    if "rate" in table:  # a spreadsheet would take 25/1 for a date
        table = table.assign(rate=table["rate"].astype("str").str.removesuffix("/1"))
    header = ",".join(_csv_cells(pd.Series(table.columns, dtype="str")).to_pylist())
    rows = pc.binary_join_element_wise(*(_csv_cells(table[name]) for name in table), ",")
    return "\r\n".join([header, *rows.to_pylist(), ""])


def _csv_cells(column: pd.Series) -> pa.ChunkedArray:
    if column.dtype in ("float64", "int64"):
        cells = pc.cast(pa.array(column), pa.string())
        if column.dtype == "float64":  # 2.0, so that the column reads back as decimals anywhere
            is_whole = pc.invert(pc.match_substring_regex(cells, "[.en]"))
            cells = pc.if_else(is_whole, pc.binary_join_element_wise(cells, ".0", ""), cells)
        return cells.fill_null("")
    codes, words = column.factorize()
    texts = pd.Series(words).astype("str")
    if not pd.api.types.is_numeric_dtype(column):
        texts = texts.str.replace(f"^({FORMULA})", r"'\1", regex=True)
    # A spreadsheet may also be set to divide cells at a tab or a semicolon.
    texts = texts.mask(texts.str.contains('[",;\t\r\n]'), '"' + texts.str.replace('"', '""') + '"')
    return pa.array(["", *texts], pa.string()).take(codes + 1)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    text = csv_text(table)
    # Excel takes a file for UTF-8 only by its byte-order mark, which plain ASCII can do without.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def write_json(table: pd.DataFrame, path: Path) -> None:
    rows = pa.Table.from_pandas(table, preserve_index=False).to_pylist()
    lines = ",\n".join(map(json.JSONEncoder(ensure_ascii=False, default=str).encode, rows))
    path.write_bytes(f"[\n{lines}\n]\n".encode())


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.to_parquet(file, index=False)


def screen_text(table: pd.DataFrame) -> str:
    """The main columns, aligned, less those that are empty."""
    columns = []
    for name in SHOWN:
        if table[name].isna().all():
            continue
        cells = pa.array(table[name])
        if table[name].dtype == "float64":
            cells = pc.cast(cells, pa.decimal128(18, 2), safe=False)
        cells = pc.cast(cells, pa.string()).fill_null("")
        if name == "film":
            cells = pc.replace_substring_regex(cells, r"\p{Cc}", " ")
        title = pa.array(["conf." if "confidence" in name else name])
        cells = pa.chunked_array([title, *getattr(cells, "chunks", [cells])])
        pad = pc.utf8_rpad if table[name].dtype == "str" else pc.utf8_lpad
        columns.append(pad(cells, pc.max(pc.utf8_length(cells)).as_py()))
    if not columns:
        return ""
    return "\n".join(pc.utf8_rtrim(pc.binary_join_element_wise(*columns, "  "), " ").to_pylist())
