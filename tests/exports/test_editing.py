"""The formats of editing programs, read by libraries that we didn't write."""

import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pycmx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from timecode import Timecode

from filmgrammar.errors import InputError
from filmgrammar.exports.edl import RESERVED_REELS, reel_names
from filmgrammar.exports.write import write_table
from filmgrammar.shots.exported import read_exported
from filmgrammar.shots.table import whole_table
from filmgrammar.video.discover import Film
from made_films import encode, shots
from made_tables import NTSC, cut, guessed, together

SUFFIXES = [".otio", ".xml", ".edl", ".ale"]
# Each rate, whether it drops frames, and its name in the `timecode` library.
COUNTINGS = [
    (Fraction(24000, 1001), False, "23.976"),
    (Fraction(24), False, "24"),
    (Fraction(25), False, "25"),
    (NTSC, False, "29.97"),
    (NTSC, True, "29.97"),
    (Fraction(50), False, "50"),
    (2 * NTSC, False, "59.94"),
    (2 * NTSC, True, "59.94"),
]


def written(table, path):
    write_table(table, path)
    return path


def clips_in(path, rate=None):
    options = {"rate": float(rate)} if path.suffix == ".edl" else {}
    read = otio.adapters.read_from_file(str(path), **options)
    return list(read if path.suffix == ".ale" else read.video_tracks()[0].find_clips())


def frames_of(clip):
    used = clip.source_range
    return round(used.start_time.value), round(used.end_time_exclusive().value)


def events_in(path):
    with path.open(encoding="utf-8") as file:
        return [event.edits[0] for event in pycmx.parse_cmx3600(file).events]


def ale_rows(path):
    titles, _, _, *rows = path.read_text("utf-8").partition("Column\n")[2].splitlines()
    return [dict(zip(titles.split("\t"), row.split("\t"), strict=True)) for row in rows]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("rate", "drop", "_"), COUNTINGS)
def test_opentimelineio_reads_three_hours_from_the_start_timecode(tmp_path, suffix, rate, drop, _):
    start = f"01:00:00{';' if drop else ':'}00"
    edges = (0, 1, 1799, 1800, 17982, 107893, round(3 * 3600 * rate))
    table = guessed(cut("film", edges, rate, start))
    clips = clips_in(written(table, tmp_path / f"t{suffix}"), rate)
    origin = round(otio.opentime.from_timecode(start, float(rate)).value)
    wanted = table[["start_frame", "end_frame"]].to_numpy() + origin
    assert [frames_of(clip) for clip in clips] == list(map(tuple, wanted))
    assert clips[0].source_range.start_time.rate == pytest.approx(float(rate), rel=1e-9)
    if suffix == ".ale":
        assert [clip.metadata["ALE"]["Shot Scale"] for clip in clips] == table.scale.tolist()
    elif suffix == ".edl":
        assert "COMMENT: Shot 1: CU 90%, push in 80%" in clips[0].metadata["cmx_3600"]["comments"]
    else:
        assert clips[1].name == "film 0002 LS, pan left"
        assert clips[1].markers[0].name == "LS, pan left"
        assert clips[1].media_reference.target_url.endswith("/films/film.mp4")


@pytest.mark.parametrize(("rate", "drop", "name"), COUNTINGS)
@settings(max_examples=8)
@given(start_s=st.integers(0, 86_000), places=st.sets(st.floats(0, 1), min_size=1, max_size=40))
@example(start_s=86_370, places={0.001, 0.0028, 0.003, 0.5, 1.0})  # across midnight
def test_timecodes_agree_with_another_library(tmp_path_factory, rate, drop, name, start_s, places):
    def timecode(frame):
        return str(Timecode(name, frames=frame + 1, force_non_drop_frame=not drop))

    origin = round(start_s * rate)
    edges = sorted({0, *(1 + int(place * 3 * 3600 * rate) for place in places)})
    table, folder = cut("film", edges, rate, timecode(origin)), tmp_path_factory.mktemp("out")
    names = [timecode(origin + edge) for edge in edges]
    wanted = list(pairwise(names))
    events = events_in(written(table, folder / "t.edl"))
    assert [(e.source_in, e.source_out) for e in events] == wanted
    assert [(e.record_in, e.record_out) for e in events] == wanted
    mode = "FCM: DROP FRAME" if drop else "FCM: NON-DROP FRAME"
    assert (folder / "t.edl").read_text().splitlines()[1] == mode
    assert [(r["Start"], r["End"]) for r in ale_rows(written(table, folder / "t.ale"))] == wanted
    for suffix in (".edl", ".ale"):
        ends_s = read_exported(folder / f"t{suffix}")["end_s"]
        assert (ends_s * float(rate)).round().tolist() == edges[1:]


def test_an_edl_of_more_than_999_events(tmp_path):
    path = written(cut("film", range(0, 2404, 2)), tmp_path / "t.edl")
    numbers = re.findall(r"^(\d+) ", path.read_text(), re.MULTILINE)
    assert numbers == [f"{number:04}" for number in range(1, 1202)]
    assert events_in(path)[-1].record_out == "00:01:36:02"
    assert len(read_exported(path)) == 1201


@given(st.lists(st.text("aAxbl01 _é映/", max_size=10), max_size=30))
@example(["take"] * 12 + ["take2", "BL", "A001C003_220101", "A001C003_220102"])
def test_reel_names_are_legal_and_distinct(films):
    reels = reel_names(films)
    assert all(re.fullmatch("[A-Z0-9]{1,8}", reel) for reel in reels)
    assert len(set(reels) - set(RESERVED_REELS)) == len(films)


def test_found_shots_lie_end_to_end_and_keep_their_own_counting(tmp_path):
    first, second = cut("a", rate=NTSC, timecode="10:00:00;00"), cut("b", rate=NTSC)
    path = written(together(first[::2], second[1:2]), tmp_path / "t.edl")
    assert [(e.source, e.source_in, e.record_in) for e in events_in(path)] == [
        ("A", "10:00:00;00", "00:00:00;00"),
        ("A", "10:00:01;20", "00:00:00;20"),
        ("B", "00:00:00:20", "00:00:03;05"),
    ]
    assert re.findall("FCM: (.*) FRAME", path.read_text()) == ["DROP", "NON-DROP"]


def test_mixed_rates(tmp_path):
    table = together(cut("a", (0, 50, 250), 25), cut("b", (0, 31, 61), 2 * NTSC, "01:00:00:00"))
    clips = clips_in(written(table, tmp_path / "t.otio"))
    assert [frames_of(clip) for clip in clips[2:]] == [(216000, 216031), (216031, 216061)]
    assert clips[2].source_range.duration.rate == float(2 * NTSC)
    # In XML a clip's in and out are frames of the sequence: here the first after each cut.
    root = ElementTree.parse(written(table, tmp_path / "t.xml"))
    items = root.findall(".//clipitem")
    places = [[int(item.findtext(tag)) for tag in ("start", "end", "in", "out")] for item in items]
    assert places[2:] == [[250, 263, 0, 13], [263, 276, 13, 26]]
    assert {item.findtext("rate/timebase") for item in items} == {"25"}
    assert [items[2].findtext(f"file/rate/{tag}") for tag in ("timebase", "ntsc")] == ["60", "TRUE"]
    assert len(clips_in(tmp_path / "t.xml")) == 4
    assert read_exported(tmp_path / "t.xml")["end_s"].tolist() == table["end_s"].tolist()
    for suffix in (".edl", ".ale"):
        with pytest.raises(InputError, match=r"one frame rate, but a has 25 and b has 59\.94"):
            write_table(table, tmp_path / f"t{suffix}")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t.otio", "t.xml"]


def test_variable_rate_keeps_its_times_or_is_refused(tmp_path):
    times = np.r_[np.arange(20) / 25, 0.8 + np.arange(31) * 0.113]
    table = cut("phone", (0, 20, 33, 50), times=times)
    for suffix, within_s in ((".otio", 1e-9), (".xml", 0.02)):
        clips = clips_in(written(table, tmp_path / f"t{suffix}"))
        ends_s = [clip.source_range.end_time_exclusive().to_seconds() for clip in clips]
        assert ends_s == pytest.approx(table["end_s"].tolist(), abs=within_s)
    for suffix in (".edl", ".ale"):
        with pytest.raises(InputError, match="phone has a variable frame rate"):
            write_table(table, tmp_path / f"t{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_excerpt_that_was_cut_without_encoding_has_a_constant_rate(tmp_path, suffix):
    """It ends on a frame that was stored ahead of three others, which were cut off."""
    table = cut("excerpt", (0, 20, 50), times=np.r_[:49, 52, 53] / 25)
    listed = read_exported(written(table, tmp_path / f"t{suffix}"))
    assert listed["end_s"].tolist() == pytest.approx([0.8, 2.12])


@pytest.mark.parametrize("late", [0.5, 40, -2])
def test_other_drifts_in_the_last_shot_are_a_variable_rate(tmp_path, late):
    table = cut("phone", (0, 20, 50), times=np.r_[:21, np.linspace(21, 50 + late, 30)] / 25)
    with pytest.raises(InputError, match="variable frame rate"):
        write_table(table, tmp_path / "t.edl")


@pytest.mark.parametrize("rate", ["25/2", 120])
def test_rates_without_timecode(tmp_path, rate):
    with pytest.raises(InputError, match="no timecode"):
        write_table(cut(rate=rate), tmp_path / "t.edl")


def test_a_rounded_ntsc_rate_is_ntsc(tmp_path):
    table = cut("old", (0, 300_000, 320_000), "2997/100")
    assert frames_of(clips_in(written(table, tmp_path / "t.xml"))[1]) == (300_000, 320_000)
    assert ElementTree.parse(tmp_path / "t.xml").findtext("sequence/rate/ntsc") == "TRUE"


def test_sound_and_size_come_from_the_films(tmp_path):
    paths = [encode(tmp_path / f"{n} é.mp4", shots(10), sound_s=s) for n, s in (("a", 0), ("b", 1))]
    table = together(*(whole_table(Film(path.stem, path)) for path in paths))
    root = ElementTree.parse(written(table, tmp_path / "t.xml"))
    assert root.findtext("sequence/media/video/format/samplecharacteristics/width") == "160"
    silent, loud = root.findall(".//video/track/clipitem")
    assert Path(unquote(loud.findtext("file/pathurl")).removeprefix("file://localhost")) == paths[1]
    assert loud.findtext("file/media/audio/channelcount") == "2"
    assert silent.find("file/media/audio") is None and silent.find("link") is None
    sides = root.findall(".//audio/track/clipitem")
    assert [side.findtext("sourcetrack/trackindex") for side in sides] == ["1", "2"]
    links = [link.text for link in loud.iterfind("link/linkclipref")]
    assert links == [item.get("id") for item in (loud, *sides)]
    for path in (tmp_path / "t.xml", written(table, tmp_path / "t.otio")):
        timeline = otio.adapters.read_from_file(str(path))
        (sound,) = timeline.audio_tracks()[0].find_clips()
        assert sound.range_in_parent().start_time.value == 10
    events = events_in(written(table, tmp_path / "t.edl"))
    assert [event.channels.audio for event in events] == [False, True]
    assert [row["Tracks"] for row in ale_rows(written(table, tmp_path / "t.ale"))] == ["V", "VA1A2"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_still_is_one_frame_at_the_rate_of_the_films(tmp_path, suffix):
    table = together(cut("a", (0, 1), path=Path("/a.jpg")), cut("b", (0, 48), 24))
    clips = clips_in(written(table, tmp_path / f"t{suffix}"), 24)
    assert [frames_of(clip) for clip in clips] == [(0, 1), (0, 48)]
    assert {clip.source_range.duration.rate for clip in clips} == {24}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_shots(tmp_path, suffix):
    read = otio.adapters.read_from_file(str(written(cut()[:0], tmp_path / f"t{suffix}")))
    assert list(read.find_clips()) == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_name_never_breaks_the_format(tmp_path, suffix):
    table = guessed(cut('=a<b>&"c"\t映\n002  AX V C\x01\u2028'))
    clips = clips_in(written(table, tmp_path / f"t{suffix}"), 25)
    assert [frames_of(clip) for clip in clips] == [(0, 20), (20, 50), (50, 125)]
    assert clips[0].name.startswith('=a<b>&"c" 映 002')


def test_a_start_timecode_that_cannot_be_is_told(tmp_path, capsys):
    path = written(cut(rate=24, timecode="01:00:00;00"), tmp_path / "t.edl")
    assert events_in(path)[0].source_in == "00:00:00:00"
    assert "there is no drop-frame timecode at 24" in capsys.readouterr().err


def test_a_table_from_windows_keeps_its_paths(tmp_path):
    (clip,) = clips_in(written(cut()[:1].assign(source=r"D:\reel 1\a.mov"), tmp_path / "t.xml"))
    assert clip.media_reference.target_url == "file://localhost/D:/reel%201/a.mov"
