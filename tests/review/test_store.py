import errno
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.label import Verdict
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams
from filmgrammar.review.store import LabelStore

CLOCKS = {
    film: Clock(Fraction(10), None, 10, lambda: (np.arange(101), np.arange(101) / 10))
    for film in "ab"
}
MS = Verdict("MS")


def store_of(folder):
    store = LabelStore(folder, LabelsParams(), (), CLOCKS)
    store.refresh()
    return store


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (  # a new row is spelt like the file, and no other line changes
            '\ufeffReel 1\r\nEnd; Start ;Scale;Who\r\n1;0;close-up;"Zoë"\r\n\r\n0:09;8,5;LS;',
            (2, 3, MS),
            '\ufeffReel 1\r\nEnd; Start ;Scale;Who\r\n1;0;close-up;"Zoë"\r\n3,000;2,000;MS;\r\n'
            "\r\n0:09;8,5;LS;",
        ),
        (
            "start,end,scale,note\n0:01,0:02,close-up,dark",
            (1, 2, Verdict("CU", "pan")),
            "start,end,scale,note,movement\n0:01,0:02,close-up,dark,pan\n",
        ),
        (  # a label in the middle of a longer one
            "start,end,scale,note\n0,9,CU,dark\n",
            (2, 3, MS),
            "start,end,scale,note\n0.000,2.000,CU,dark\n2.000,3.000,MS,dark\n3.000,9.000,CU,dark\n",
        ),
        (  # over two shots that were joined
            "start,end,scale,note\n0,2,CU,one\n2,3,LS,two\n",
            (0, 3, MS),
            "start,end,scale,note\n0.000,3.000,MS,one; two\n",
        ),
        (
            "start,end,scale,note\n0,1,CU,dark\n",
            (0, 1, Verdict()),
            "start,end,scale,note\n0,1,,dark\n",
        ),
        ("start,end,scale\n0,1,CU\n", (0, 1, Verdict()), "start,end,scale\n"),
        (  # accepting a guess in a shot table
            "film,start_s,end_s,scale,scale_guess,movement,movement_guess\na,0,1,MS,MS,pan,pan\n",
            (0, 1, MS),
            "film,start_s,end_s,scale,scale_guess,movement,movement_guess\na,0,1,MS,,pan,pan\n",
        ),
        (
            "film,first frame,last frame,scale\nA.mp4,1,10,CU\nA.mp4,11,20,CU\nb,1,9,LS\n",
            (2, 3, MS),
            "film,first frame,last frame,scale\nA.mp4,1,10,CU\nA.mp4,11,20,CU\nA.mp4,21,30,MS\n"
            "b,1,9,LS\n",
        ),
    ],
)
def test_a_users_file_is_changed_as_little_as_can_be(tmp_path, before, change, after):
    (tmp_path / "a.csv").write_bytes(before.encode())
    store_of(tmp_path).write("a", [change])
    assert (tmp_path / "a.csv").read_bytes().decode() == after


VERDICTS = st.sampled_from([Verdict(), MS, Verdict("CU", "pan"), Verdict(left_out="black")])
STARTS = st.sampled_from(
    [
        "start,end,scale\n",
        "film;start;end;scale;note\na;0;2,5;LS;x\nb;0;9;LS;y\n",
        "start_s,end_s,scale,scale_guess,transition\n0,5,MS,MS,cut\n",
    ]
)


@settings(max_examples=60)
@given(STARTS, st.lists(st.tuples(st.integers(0, 6), st.integers(1, 3), VERDICTS), max_size=6))
def test_the_pipeline_reads_what_was_last_said_of_each_second(tmp_path_factory, start, changes):
    folder = tmp_path_factory.mktemp("labels")
    (folder / "a.csv").write_text(start)
    store = store_of(folder)
    said = [store.coverage("a").match(at + 0.1, at + 0.2).verdict for at in range(9)]
    for at, length, verdict in changes:
        store.write("a", [(at, at + length, verdict)])
        said[at : at + length] = [verdict] * length
    read_labels(folder, LabelsParams(), CLOCKS)
    for each in (store, store_of(folder)):
        assert [each.coverage("a").match(at + 0.1, at + 0.2).verdict for at in range(9)] == said


def test_a_full_disk_loses_nothing_and_leaves_nothing_half_said(tmp_path, monkeypatch):
    store = store_of(tmp_path)
    store.write("a", [(0, 1, MS)])
    saved = (tmp_path / "a.csv").read_text()

    def fill_up(path, content):
        path.write_text("start,e")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(OSError, match="No space"):
            store.write("a", [(1, 2, MS)])
    assert [path.read_text() for path in tmp_path.iterdir()] == [saved]
    assert not store.coverage("a").match(1, 2).verdict


def test_a_file_with_a_mistake_or_a_workbook_is_never_written(tmp_path):
    book = openpyxl.Workbook()
    for row in (["start", "end", "scale"], [0, 1, "CU"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.csv").write_text("start,end,scale\n0,1,MLS\n")
    store = store_of(tmp_path)
    with pytest.raises(InputError, match="line 2: unknown scale"):
        store.write("b", [(2, 3, MS)])
    with pytest.raises(InputError, match="workbooks are only read"):
        store.write("a", [(0, 1, MS)])
    store.write("a", [(1, 2, MS)])
    assert (tmp_path / "a.csv").read_text().splitlines()[1:] == ["1.000,2.000,MS,,"]
