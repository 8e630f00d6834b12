import contextlib
import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.labels.clock import Clock, clocks_of
from filmgrammar.labels.ranges import HEADER, Films, read_ranges
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams
from filmgrammar.sheet import Problems, read_sheets
from filmgrammar.shots.table import make_table
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import VideoInfo

TOP = "start,end,scale,movement\n"
ROWS = [(0, 1.5, "CU", "push"), (1.5, 75, "MS", "")]
NTSC = Fraction(30000, 1001)


@pytest.mark.parametrize(
    "text",
    [
        TOP + "0,1.5,CU,push\n1.5,75,MS,",
        "\ufeffstart;end;scale;movement\r\n0;1,5;CU;push\r\n1,5;75;MS;\r\n",
        'start,end,scale,movement\r0,"1,5",CU,push\r"1,5",75,MS\r',
        "Camera Movement\tEnd (s)\tShot Size\tSTART\n"
        "Zoom In\t1.5\tclose-up\t0\n-\t75 s\tMedium Shot\t1.5",
        "Vertigo, reel 1; by Anna\n\n Start , End ,Scale,Movement,notes\n,,,,\n"
        ' 0 , 1.5 , cu , PUSH ,"two\nlines"\n\n# a remark\n1.5,75,MS,n/a,\n,,,,the end\n',
        "sep=;\nstart;end;scale;movement\n1,5;1:15;MS;\n0:00;00:00:01,500;CU;push",
        TOP + "00:00:00:00,00:00:01:12,CU,push\n" + TOP + "00:00:01:12,00:01:15:00,MS,",
        'start_frame,end_frame,scale,movement\n0,36,CU,push\n36.0,"1,800",MS,',
        "First frame,Last frame,scale,movement\n1,36,CU,push\n37,1800,MS,",
        "film," + TOP + "A.mp4,0,1.5,CU,push\nC:\\films\\a.MOV,1.5,75,MS,",
    ],
)
def test_files_as_people_type_them(read, text):
    assert read(text) == ROWS


def test_thousands_that_cannot_be_decimals(read):
    assert read(TOP + '11.760,"1,200.5",CU,') == [(11.76, 1200.5, "CU", "")]


def test_a_workbook_with_times_as_a_spreadsheet_stores_them(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How to label"])
    sheet = book.create_sheet()
    for row in (["Shots"], [], ["start", "end", "scale", "movement"]):
        sheet.append(row)
    sheet.append([0, datetime.time(0, 0, 1, 500_000), "CU", "push"])
    sheet.append([1.5, datetime.time(1, 15), "MS"])
    sheet["B5"].number_format = "h:mm"  # what typing 1:15 gives
    book.save(tmp_path / "a.xlsx")
    assert read(None, "a.xlsx") == ROWS


@pytest.mark.parametrize(
    ("start", "row", "seconds"),
    [
        (None, "00:00:59;29,00:01:00;02", (60.027, 60.06)),
        (None, "00:10:00:00,01:00:00:00", (600.6, 3603.6)),
        ("01:00:00;00", "01:00:00;00,01:10:00:00", (0, 599.999)),
        ("10:00:00:00", "00:00:01:00,00:00:02:00", (1.001, 2.002)),
        ("23:59:59:00", "23:59:59:15,00:00:01:00", (0.5, 2.002)),
    ],
)
def test_timecodes_count_from_the_films_own(read, clock, start, row, seconds):
    assert read(f"{TOP}{row},CU,", film=clock(NTSC, start=start))[0][:2] == pytest.approx(
        seconds, abs=1e-3
    )


def test_timecodes_of_an_editors_timeline(read, clock):
    text, film = TOP + "01:00:01:00,01:00:02:12,CU,", clock(seconds=10)
    with pytest.raises(InputError, match=r"labels\.first_timecode"):
        read(text, film=film)
    assert read(text, film=film, first_timecode="01:00:00:00") == [(1, 2.5, "CU", "")]


def test_frames_of_a_variable_rate_film_and_a_header_that_understates(read):
    film = Clock(Fraction(10), None, 0.2, lambda: (np.arange(4), np.array([0, 0.1, 0.9, 1.0])))
    assert read("start_frame,end_frame,scale\n1,3,CU", film=film) == [(0.1, 1.0, "CU", "")]


def test_every_fault_is_reported_at_once_with_its_line(read, clock):
    rows = (
        "0,5,CU,\n4,6,CU,\n8,7,CU,\n9,10,MLS,\n10,500,CU,\nsoon,12,CU,\n13,,CU,\n14,5,15,5,CU,pan"
    )
    with pytest.raises(InputError) as error:
        read(TOP + rows, film=clock(seconds=100))
    for fault in (
        "line 3: overlaps line 2",
        "line 4: the end (7) must come after",
        'line 5: unknown scale "MLS". Use one of ECU, CU, MCU, MS, LS, ELS, or map it',
        "line 6: 500 is past the film's end at 100.000 s",
        'line 7: "soon" is not a time',
        "line 8: the end is missing",
        "line 9: more cells than the header",
    ):
        assert f"a.csv, {fault}" in str(error.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TOP + '0,1,CU,"pan\n1,2,MS,pan', "line 2: a quote is never closed"),
        ((TOP + "0,1,CU,é").encode("cp1252"), "line 2: not UTF-8"),
        (TOP + '0.5,"1,234",CU,', "decimals or thousands"),
        (TOP + "0,1,CU?,", r'unknown scale "CU\?"'),
        (TOP + "-1,1,CU,", "not a time"),
        (TOP + "0,1e99,CU,", "past the film's end"),
        ("start,end,scale,Scale\n", "two columns are named"),
        ("start,end\n0,1", "no scale or movement column"),
        ("shot,scale\n1,CU", "no header row"),
        ("film," + TOP + "b,0,1,CU,", 'line 2: no film is named "b"'),
    ],
)
def test_what_is_unclear_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_label_file_without_its_film(read, tmp_path, clock, capsys):
    with pytest.raises(InputError, match=r'b\.csv: no film is named "b"'):
        read(TOP + "0,1,CU,", "b.csv")
    assert read_labels(tmp_path, LabelsParams(), {"a": clock()}, pass_over_others=True).empty
    assert "other films (b)" in capsys.readouterr().err


def test_aliases_and_classes_of_ones_own(read):
    aliases = {"MLS": "MS", "insert": None, "scale": {1: "ECU"}, "movement": {1: "static"}}
    rows = read(TOP + "0,1,mls,1\n1,2,1.0,insert", aliases=aliases)
    assert rows == [(0, 1, "MS", "static"), (1, 2, "ECU", "")]
    assert read(TOP + "0,1,Close-up,Multi_movement", scale=["CS", "FS"]) == [(0, 1, "CS", "")]
    with pytest.raises(InputError, match="-1"):
        read(TOP + "0,1,-1,", aliases=aliases)
    with pytest.raises(ValueError, match="not a class"):
        LabelsParams(aliases={"MLS": "MLX"})


def test_a_shot_table_counts_only_what_a_person_changed(tmp_path, capsys):
    film = Film("=a", Path("a.mp4"))
    info = VideoInfo(film.path, 16, 9, Fraction(10))
    table = make_table(film, info, np.arange(31) / 10, [(0, 10), (10, 20), (20, 30)]).assign(
        scale=["CU", "LS", "MS"],
        scale_guess=["CU", "CU", None],
        movement="pan",
        movement_guess="pan",
    )
    write_table(table, tmp_path / "shots.csv")
    labels = read_labels(tmp_path, LabelsParams(), clocks_of(table))
    assert labels[["film", "start_s", "scale"]].to_numpy().tolist() == [
        ["=a", 1, "LS"],
        ["=a", 2, "MS"],
    ]
    assert labels["movement"].isna().all()
    assert "4 classes are still the model's guesses" in capsys.readouterr().err


def test_a_folder_names_films_by_path_and_finds_overlaps_between_files(tmp_path):
    (tmp_path / "tv").mkdir()
    (tmp_path / "tv/a.csv").write_text("start,end,scale,left_out\n0,1,CU,\n1,2,CU,titles\n")
    (tmp_path / ".~lock.a.csv").write_text("junk")
    labels = read_labels(tmp_path, LabelsParams(), None).fillna("")
    assert labels[["film", "scale", "left_out", "line"]].to_numpy().tolist() == [
        ["tv/a", "CU", "", 2],
        ["tv/a", "", "titles", 3],
    ]
    (tmp_path / "all.csv").write_text("film,start,end,scale\ntv/a,0.5,1,MS\n")
    with pytest.raises(InputError, match=r"all.csv, line 2: overlaps .*a.csv, line 2"):
        read_labels(tmp_path, LabelsParams(), None)


@given(st.text('0123456789:;.,e- "\n\x00end', max_size=30))
def test_any_text_gives_sound_ranges_or_a_message(clock, text):
    with contextlib.suppress(InputError):
        (sheet,) = read_sheets(Path("a.csv"), HEADER, f"start,end\n{text}".encode())
        for found in read_ranges(sheet, "a", Films({"a": clock()}), Problems()):
            assert 0 <= found.start_s < found.end_s < 4001
