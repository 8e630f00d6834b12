"""Our own readers give back the shots and the names that were exported."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.labels.clock import Clock
from filmgrammar.shots.edits import read_edits
from filmgrammar.shots.exported import SUFFIXES, read_exported
from filmgrammar.shots.given import given_boundaries
from made_films import encode, shots
from made_tables import NTSC, command, cut, guessed, together

NAMED = [suffix for suffix in SUFFIXES if suffix != ".srt"]
EDITING = [".otio", ".xml", ".edl", ".ale"]
WHOLE = {0: "cut", 20: "dissolve", 50: "fade"}


def clock(rate=25, times=None):
    times = np.arange(126) / float(rate) if times is None else times
    return Clock(Fraction(rate), None, times[-1], lambda: (np.arange(len(times)), times))


@pytest.mark.parametrize("suffix", NAMED)
@settings(max_examples=10)
@given(name=st.text("=+%<>&'\"\t\r\n -é映\x01a/", min_size=1, max_size=6))
@example(name="=a <b> & \"c\"\t'д' 映画 --> %20")
@example(name="FILMGRAMMAR film=other")
def test_names_come_back_unchanged(tmp_path_factory, suffix, name):
    path = tmp_path_factory.mktemp("out") / f"t{suffix}"
    write_table(guessed(cut(name)), path)
    assert read_exported(path)["film"].tolist() == [name] * 3


@pytest.mark.parametrize("suffix", [*NAMED, ".csv", ".json", ".parquet"])
def test_an_awkward_name_finds_its_film_among_others(tmp_path, suffix):
    name = "=a <b> & \"c\"\t'д' 映画"
    write_table(guessed(cut(name)), path := tmp_path / f"t{suffix}")
    assert given_boundaries(path, {name: clock(), "a": clock()}, alone=False) == {name: WHOLE}


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("rate", "start"), [(2 * NTSC, "23:59:59;30"), (24, None)])
def test_the_same_shots_come_back(tmp_path, suffix, rate, start):
    table, path = guessed(cut(rate=rate, timecode=start)), tmp_path / f"t{suffix}"
    write_table(table, path)
    assert given_boundaries(path, {"film": clock(rate)}) == {"film": WHOLE}
    write_table(table[1:2], path)
    assert given_boundaries(path, {"film": clock(rate)}) == {"film": {20: "dissolve", 50: "cut"}}


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".eaf", ".vtt", ".srt"])
def test_variable_rate_comes_back_to_the_frame(tmp_path, suffix):
    times = np.r_[0, np.random.default_rng(0).uniform(0.005, 0.09, 125).cumsum()]
    write_table(cut(times=times), path := tmp_path / f"t{suffix}")
    assert given_boundaries(path, {"film": clock(times=times)}) == {"film": WHOLE}


@pytest.mark.parametrize("suffix", EDITING)
def test_import_gives_each_film_its_shots(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "films").mkdir()
    edges = {"=a&b": (0, 4, 12), "映": (0, 7, 9, 12)}
    paths = {name: encode(tmp_path / "films" / f"{name}.mp4", shots(12)) for name in edges}
    write_table(
        together(*(cut(n, edges[n], path=paths[n]) for n in edges)), tmp_path / f"t{suffix}"
    )
    command("import", f"t{suffix}")
    found = {path.stem: read_edits(path).added for path in (tmp_path / "edits").glob("*.csv")}
    assert found == {"=a&b": {4: "dissolve"}, "映": {7: "dissolve", 9: "fade"}}


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".edl"])
def test_a_render_of_found_shots_is_cut_where_they_meet(tmp_path, suffix, capsys):
    write_table(together(cut("a")[1:2], cut("b")[2:]), path := tmp_path / f"t{suffix}")
    assert given_boundaries(path, {"reel": clock(times=np.arange(106) / 25)}) == {
        "reel": {0: "cut", 30: "cut"}
    }
    assert "reel is taken for a render" in capsys.readouterr().err


def test_xml_that_was_trimmed_since_goes_by_its_own_times(tmp_path):
    write_table(cut()[1:2], path := tmp_path / "t.xml")
    path.write_text(path.read_text().replace("<in>20</in>", "<in>23</in>"))
    assert read_exported(path)["start_s"].tolist() == [23 / 25]


def test_another_programs_xml_with_a_dissolve(tmp_path):
    items = [("clipitem", 0, -1), ("transitionitem", 20, 30), ("clipitem", -1, 60)]
    items += [("clipitem", 60, 125)]
    track = "".join(f"<{tag}><start>{a}</start><end>{b}</end></{tag}>" for tag, a, b in items)
    (path := tmp_path / "cut.xml").write_text(
        "<xmeml><project><children><sequence><rate><timebase>25</timebase></rate>"
        f"<media><video><track>{track}</track></video></media>"
        "</sequence></children></project></xmeml>"
    )
    assert given_boundaries(path, {"a": clock()}) == {"a": {0: "cut", 25: "dissolve", 60: "cut"}}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_other_files_are_refused_by_name(tmp_path, suffix):
    for content in ("", "filmgrammar <", "1\n00:00:01,000 --> 00:00:02,000\nRosebud.\n"):
        (path := tmp_path / f"t{suffix}").write_text(content)
        with pytest.raises(InputError, match=f"t{suffix}: "):
            given_boundaries(path, {"film": clock()})
