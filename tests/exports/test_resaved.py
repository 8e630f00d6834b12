"""A shot table that has been through a spreadsheet."""

import csv
import io

import openpyxl
import pandas as pd
import pytest

from filmgrammar.errors import InputError
from filmgrammar.exports.tables import csv_text
from filmgrammar.shots.saved import read_table
from made_tables import NTSC, cut, guessed, together

TABLE = guessed(together(cut("=é", (0, 20, 40_000), NTSC, "01:00:00;00"), cut("# NA")))
ROWS = list(csv.reader(io.StringIO(csv_text(TABLE))))


def saved(path, rows, separator=","):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def german(cell):
    if cell.replace(".", "", 1).isdigit():
        return cell.replace(".", ",")
    return {"False": "FALSCH"}.get(cell, cell)


@pytest.mark.parametrize(
    ("rows", "separator"),
    [
        ([[german(cell) for cell in row] for row in ROWS], ";"),
        (ROWS, "\t"),
        ([["My shots"], [], *ROWS, [""] * len(ROWS[0])], ","),
        ([[title.replace("_", " ").title() for title in ROWS[0]], *ROWS[1:]], ","),
        ([[title.replace("scale", "Scale") for title in ROWS[0]], *ROWS[1:]], ","),
        ([[*row[::-1], ""] for row in ROWS], ","),
        ([[f" {cell} " for cell in row] for row in ROWS], ","),
    ],
)
def test_the_same_table_comes_back(tmp_path, rows, separator):
    pd.testing.assert_frame_equal(read_table(saved(tmp_path / "t.csv", rows, separator)), TABLE)


def test_a_workbook_with_a_column_of_notes(tmp_path):
    book = openpyxl.Workbook()
    for row, remark in zip(ROWS, ["remark", "look again", *[None] * 4], strict=True):
        book.active.append([*row, remark])
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert table.pop("remark").dropna().tolist() == ["look again"]
    pd.testing.assert_frame_equal(table, TABLE)


def test_no_rate_looks_like_a_date():
    assert {row[ROWS[0].index("rate")] for row in ROWS[1:]} == {"25", "30000/1001"}


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("end_s", "soon", 'line 3: end_s is "soon"'),
        ("start_frame", "", "line 3: start_frame is empty"),
        ("end_frame", "7", "shot 2 of =é: start_frame must lie"),
        ("rate", "25-Jan", 'shot 2 of =é: "25-Jan" is not a frame rate'),
    ],
)
def test_a_damaged_cell_is_named(tmp_path, column, cell, cause):
    rows = [list(row) for row in ROWS]
    rows[2][ROWS[0].index(column)] = cell
    with pytest.raises(InputError, match=f"t.csv, {cause}"):
        read_table(saved(tmp_path / "t.csv", rows))


def test_a_row_of_totals_is_no_shot(tmp_path):
    totals = ["Total", "9", "90", "40195", "3.5", "1342.5", *[""] * (len(ROWS[0]) - 6)]
    with pytest.raises(InputError, match='a row of "Total" has no rate'):
        read_table(saved(tmp_path / "t.csv", [*ROWS, totals]))
