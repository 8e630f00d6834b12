from fractions import Fraction

import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.edits import (
    Edits,
    apply_edits,
    boundaries_of,
    edited_shots,
    read_edits,
    table_of,
    write_edits,
)
from filmgrammar.shots.given import given_boundaries, given_shots
from filmgrammar.video.discover import Film
from filmgrammar.video.encode import write_video

SCENES = (
    "Timecode List:,00:00:00.800\nScene Number,Start Frame,Start Timecode,Start Time (seconds),"
)
SCENES += "End Frame,End Timecode,End Time (seconds),Length (frames)\n"


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "a.mp4"
    write_video(path, [np.full((16, 16, 3), 90, np.uint8)] * 60, Fraction(25))
    return Film("set/a", path)


@pytest.fixture
def detected(film):
    return table_of(film, {20: "cut", 40: "fade"}, np.arange(61) / 25)


def edit(folder, rows, name="a.csv"):
    (folder / "set").mkdir(exist_ok=True)
    (folder / "set" / name).write_text(f"Action;Frame;Transition\n{rows}")


def test_edits_split_merge_and_outlive_a_slightly_different_detector(film, detected, tmp_path):
    assert apply_edits(detected, film, tmp_path) is detected
    edit(tmp_path, "remove;21\nadd;7;dissolve\nadd;39")
    table = apply_edits(detected, film, tmp_path)
    assert boundaries_of(table) == {0: "cut", 7: "dissolve", 39: "cut"}
    assert table["end_s"].tolist() == [0.28, 1.56, 2.4]
    edit(tmp_path, "remove;20")
    assert apply_edits(detected, film, tmp_path)["end_s"].tolist() == [1.6, 2.4]


def test_a_folder_of_clips_is_never_detected(film, tmp_path, monkeypatch):
    monkeypatch.setattr("filmgrammar.shots.detect.detect_shots", None)
    edit(tmp_path, "only", "_all.csv")
    assert edited_shots(film, ShotsParams(), tmp_path)["end_frame"].tolist() == [60]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("add;60", "last frame, 59"), ("cut;3", "line 2: unknown action"), ("add;1.5", "not a frame")],
)
def test_bad_edits(film, detected, tmp_path, rows, cause):
    edit(tmp_path, rows)
    with pytest.raises(InputError, match=cause):
        apply_edits(detected, film, tmp_path)


BOUNDARIES = st.sets(st.integers(1, 15)).map(lambda frames: dict.fromkeys({0, *frames}, "cut"))


@given(BOUNDARIES, st.lists(BOUNDARIES, max_size=4), st.booleans())
def test_edits_lead_to_exactly_what_is_wanted(detected, wishes, only):
    edits = Edits(only=only)
    for wanted in wishes:
        edits = edits.leading_to(wanted, detected)
        assert edits.applied(detected) == wanted
        assert not edits.removed & edits.added.keys()


def test_rewriting_edits_keeps_notes(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("why,action,frame\nflash,remove,20\n")
    write_edits(path, Edits({5: "cut"}, read_edits(path).removed))
    assert path.read_text() == "action,frame,transition,why\nadd,5,cut\nremove,20,,flash\n"


@pytest.mark.parametrize(
    "text",
    [
        "start,end,scale\n0.8,1.6,anything",
        "film,start,end\nother,0,99\na,0,0.8\na,0.8,1.6",
        "start,end\n00:00:00:00,00:00:00:19\n00:00:00:20,00:00:01:14\n00:00:01:15,00:00:02:09",
        SCENES + "1,0,,0.000,20,,0.800,20\n2,20,,0.800,40,,1.600,20\n3,40,,1.600,60,,2.400,20",
        SCENES + "1,1,,0.000,20,,0.800,20\n2,21,,0.800,40,,1.600,20\n3,41,,1.600,60,,2.400,20",
        "Start Frame,End Frame\n1,20\n21,40\n41,60",
    ],
)
def test_given_shots_tile_the_film(film, tmp_path, text):
    (tmp_path / "cuts.csv").write_text(text)
    table = given_shots(tmp_path / "cuts.csv", [film]).results[film.name].table(film)
    assert table[["start_frame", "end_frame"]].to_numpy().tolist() == [[0, 20], [20, 40], [40, 60]]


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
def test_a_saved_table_gives_its_shots_back(film, detected, tmp_path, suffix):
    write_table(detected, tmp_path / f"t{suffix}")
    found = given_shots(tmp_path / f"t{suffix}", [film]).results[film.name]
    assert found.table(film).equals(detected)


def test_a_film_that_the_file_lacks(film, tmp_path):
    (tmp_path / "cuts.csv").write_text("film,start,end\nother,0,1")
    with pytest.raises(InputError, match="no shots of set/a"):
        given_shots(tmp_path / "cuts.csv", [film]).check()


def test_an_edl_with_what_real_ones_hold(tmp_path, clock):
    source = "00:00:00:00 00:00:00:00"
    lines = [
        "TITLE: Café\nFCM: DROP FRAME",
        f"001  BL V  C      {source} 01:00:00:00 01:00:00:00",
        f"001  T1 V  D  010 {source} 01:00:00:00 01:00:02:00",
        f"004  T2 B  C      {source} 01:01:00:02 01:01:01:00",
        f"002  T2 AA C      {source} 01:00:01:00 01:00:03:00",
        "M2   T2   050.0   00:00:00:00\nFCM: NON-DROP FRAME",
        f"003  T1 V  C      {source} 01:00:02:00 01:00:02:00",
        f"003  T2 V     008 {source} 01:00:02:00 01:01:00:10",
        f"005  T3 V  K  000 {source} 01:00:10:00 01:00:12:00",
    ]
    (tmp_path / "a.edl").write_bytes("\r\n".join(lines).encode("cp1252"))
    found = given_boundaries(tmp_path / "a.edl", {"a": clock(Fraction(30000, 1001), 70)})
    assert found == {"a": {0: "fade", 64: "dissolve", 1800: "cut", 1828: "cut"}}
    with pytest.raises(InputError, match="the film only"):
        given_boundaries(tmp_path / "a.edl", {"a": clock(Fraction(30000, 1001), 30)})


def test_an_otio_timeline_shows_its_top_track(tmp_path, clock):
    def time(frames):
        return otio.opentime.RationalTime(frames, 24)

    def item(frames, kind=otio.schema.Clip):
        return kind(source_range=otio.opentime.TimeRange(time(100), time(frames)))

    dissolve = otio.schema.Transition(in_offset=time(0), out_offset=time(8))
    lower = otio.schema.Track(children=[item(24), dissolve, item(24), item(48)])
    upper = otio.schema.Track(children=[item(40, otio.schema.Gap), item(20)])
    otio.schema.Timeline(tracks=[lower, upper]).to_json_file(str(tmp_path / "a.otio"))
    found = given_boundaries(tmp_path / "a.otio", {"a": clock(24, 4)})
    assert found == {"a": {0: "cut", 28: "dissolve", 40: "cut", 60: "cut"}}
