"""Subtitles and ELAN files, which lay labels over one film."""

import av
import numpy as np
import pysubs2
import pytest
from pympi import Elan

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from made_tables import NTSC, cut, guessed, together

CAPTIONS = [
    "Shot 1: CU 90%, push in 80%",
    "Shot 2 (dissolve): ELS, pan left 80%",
    "Shot 3 (fade): titles",
]
SPANS_MS = [(0, 667), (667, 1668), (1668, 10_810_800)]


@pytest.fixture
def table():
    table = guessed(cut('<b>&"映 --> x', (0, 20, 50, 324_000), NTSC, "10:00:00;00"))
    table.loc[1, "scale"] = "ELS"
    table.loc[2, ["kind", "scale", "movement"]] = ["titles", None, None]
    return table


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_ffmpeg_and_pysubs2_read_the_subtitles(tmp_path, table, suffix):
    write_table(table[::-1], path := tmp_path / f"t{suffix}")
    cues = pysubs2.load(str(path))
    assert [(cue.start, cue.end) for cue in cues] == SPANS_MS
    assert [cue.plaintext for cue in cues] == CAPTIONS
    with av.open(str(path)) as container:
        packets = [packet for packet in container.demux() if packet.size]
        assert [(p.pts, p.pts + p.duration) for p in packets] == SPANS_MS
        assert [bytes(packet).decode() for packet in packets] == CAPTIONS


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_a_class_is_never_markup(tmp_path, table, suffix):
    write_table(table[:1].assign(scale="<i>a&b"), path := tmp_path / f"t{suffix}")
    with av.open(str(path)) as container:
        (cue,) = next(container.demux()).decode()
        assert b"\\i1" not in cue.ass
        assert "<i>a&b" in cue.dialogue.decode().replace("\u2060", "")


def test_elan_has_a_tier_for_each_task(tmp_path, table):
    write_table(table, path := tmp_path / "t.eaf")
    document = Elan.Eaf(str(path))
    tier = document.get_annotation_data_for_tier
    assert [shot[:2] for shot in tier("shot")] == SPANS_MS
    assert tier("scale") == [(0, 667, "CU"), (667, 1668, "ELS")]
    assert tier("movement") == [(0, 667, "push"), (667, 1668, "pan")]
    assert document.get_linked_files()[0]["MEDIA_URL"] == f"file://{table.source[0]}"
    before = path.read_bytes()
    write_table(table, path)
    assert path.read_bytes() == before


def test_annotations_made_in_elan_are_never_replaced(tmp_path, table):
    write_table(table, path := tmp_path / "t.eaf")
    path.write_bytes(path.read_bytes().replace(b">ELS<", b">MS<"))
    with pytest.raises(InputError, match="a person's annotations"):
        write_table(table, path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_films_own_subtitles_are_never_replaced(tmp_path, table, encoding):
    write_table(table, path := tmp_path / "film.srt")
    write_table(table, path)
    path.write_text("1\n00:00:01,000 --> 00:00:02,000\nRosebud.\n", encoding)
    with pytest.raises(InputError, match="subtitles that filmgrammar didn't write"):
        write_table(table, path)


def test_variable_rate_and_gaps_keep_their_times(tmp_path):
    times = np.r_[np.arange(20) / 25, 0.8 + np.arange(31) * 0.113]
    write_table(cut("phone", (0, 20, 33, 50), times=times)[::2], tmp_path / "t.srt")
    cues = [(cue.start, cue.end, cue.text) for cue in pysubs2.load(str(tmp_path / "t.srt"))]
    assert cues == [(0, 800, "Shot 1"), (2269, 4190, "Shot 3 (fade)")]


@pytest.mark.parametrize("suffix", [".srt", ".vtt", ".eaf"])
def test_what_cannot_lie_over_one_film(tmp_path, suffix):
    with pytest.raises(InputError, match=r"holds one film, and there are 2 \(a, b\)"):
        write_table(together(cut("a"), cut("b")), tmp_path / f"t{suffix}")
    with pytest.raises(InputError, match="overlap"):
        write_table(together(cut("a"), cut("a", (0, 30))), tmp_path / f"t{suffix}")
    assert not list(tmp_path.iterdir())


def test_no_shots(tmp_path):
    for suffix in (".srt", ".vtt", ".eaf"):
        write_table(cut()[:0], tmp_path / f"t{suffix}")
    assert not pysubs2.load(str(tmp_path / "t.vtt")) and not (tmp_path / "t.srt").read_bytes()
    assert Elan.Eaf(str(tmp_path / "t.eaf")).get_annotation_data_for_tier("scale") == []
