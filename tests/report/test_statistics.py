from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from colorspacious import cspace_convert, deltaE
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from filmgrammar.classes import CLASSES, SCALES
from filmgrammar.report import images
from filmgrammar.report.page import film_links, page_content
from filmgrammar.report.palette import colours, ordered
from filmgrammar.report.rows import films_of
from filmgrammar.report.statistics import figures, histogram
from made_films import encode
from made_tables import NTSC, cut, guessed, together
from numbered_films import table_of


def figures_of(table):
    return figures(films_of(table), CLASSES)


def pairs_of(found):
    counts = found["follows"]["counts"]
    return {(SCALES[a], SCALES[b]): counts[a][b] for a, b in np.argwhere(counts)}


def test_lengths_leave_out_black_and_titles(worked):
    found = figures_of(worked)  # 1, 2, 4, 8, 2 and 12 seconds
    assert found["lengths"] == approx(
        {"shots": 6, "total": 29, "mean": 29 / 6, "sd": ((233 - 29**2 / 6) / 5) ** 0.5}
        | {"least": 1, "q1": 2, "median": 3, "q3": 7, "most": 12}
    )
    assert found["apart"] == [
        {"kind": "black", "shots": 2, "seconds": 5},
        {"kind": "titles", "shots": 1, "seconds": 6},
    ]
    filled = {(b["from"], b["to"]): b["shots"] for b in found["histogram"] if b["shots"]}
    assert filled == {(1, 1.5): 1, (2, 2.5): 2, (4, 4.5): 1, (8, 8.5): 1, (12, None): 1}


def test_a_length_on_a_bins_edge_is_in_the_bin_above():
    bins = histogram(np.array([0.3, 0.599999, 0.7]))
    assert [b["from"] for b in bins if b["shots"]] == [0.3, 0.6, 0.7]


def test_shares_are_of_labelled_shots(worked):
    shares = figures_of(worked)["shares"]
    assert [s["by_count"] for s in shares["scale"]] == approx([0, 3 / 6, 0, 1 / 6, 2 / 6, 0])
    assert [s["by_time"] for s in shares["scale"]] == approx([0, 11 / 29, 0, 2 / 29, 16 / 29, 0])
    static = {"shots": 3, "by_count": 3 / 5, "seconds": 7, "by_time": 7 / 17}
    assert shares["movement"][0] == approx(static)


def test_who_gave_the_labels(worked):
    assert figures_of(worked)["origins"] == {
        "scale": {"models": [("tiny-1", 5)], "person": 1, "none": 0},
        "movement": {"models": [("tiny-1", 5)], "person": 0, "none": 1},
    }


def test_black_parts_neighbours_and_its_transitions_count_apart(worked):
    found = figures_of(worked)
    assert pairs_of(found) == {("CU", "CU"): 1, ("CU", "LS"): 1, ("LS", "CU"): 1, ("MS", "LS"): 1}
    assert found["follows"]["shares"][:2] == [[None] * 6, [0, 0.5, 0, 0, 0.5, 0]]
    ways = [tuple(way.values()) for way in found["transitions"]]
    assert ways == [("cut", 3, 0.75, 1), ("dissolve", 1, 0.25, 0), ("fade", 0, 0, 3)]


def test_cutting_rate(worked):
    rate = figures_of(worked)["rate"]
    points = dict(map(tuple, rate["points"]))
    assert (rate["window_s"], rate["overall"]) == (5, approx(60 * 6 / 29))
    assert points[4.5] == 30  # 2 s to 7 s: two shots and half of one
    assert points[3.5] == 33.75  # 1 s to 6 s: two shots and a quarter, in 4 s of picture
    assert points[28] == 5  # inside a shot of 12 s
    assert points[0] is points[18.5] is points[40] is None


@settings(max_examples=15)
@given(st.integers(1, 900), st.integers(2, 40))
def test_even_cutting_has_an_even_rate(frames, count):
    rate = figures_of(cut(edges=range(0, frames * count + 1, frames), rate=NTSC))["rate"]
    assert [value for _, value in rate["points"]] == approx(
        [60 * float(NTSC) / frames] * len(rate["points"]), rel=1e-3
    )


def test_a_selection_has_no_false_neighbours_and_no_rate(worked):
    found = figures_of(worked.iloc[[7, 1, 3, 4]])
    assert pairs_of(found) == {("LS", "CU"): 1}
    assert found["rate"] is None
    assert figures_of(worked[3:])["rate"] is None


def test_films_do_not_run_into_each_other(worked):
    namesake = worked[4:].assign(source="/elsewhere/worked.mp4")
    assert pairs_of(figures_of(together(worked[:4], namesake)))[("CU", "LS")] == 1
    assert ("LS", "CU") not in pairs_of(figures_of(together(worked[:4], namesake)))
    assert [film.name for film in films_of(together(worked, namesake))] == ["worked", "worked (2)"]


def test_stills_have_no_length(worked):
    found = figures_of(together(worked, guessed(cut("still", (0, 1), path=Path("/still.JPG")))))
    assert (found["pictures"], found["stills"], found["lengths"]["shots"]) == (7, 1, 6)
    assert found["shares"]["scale"][1] == approx(
        {"shots": 4, "by_count": 4 / 7, "seconds": 11, "by_time": 11 / 29}
    )


def test_many_clips_are_taken_together(worked, tmp_path):
    clips = [guessed(cut(f"clip {n}", (0, 30))) for n in range(13)]
    views = page_content(together(worked, *clips), tmp_path)["views"]
    assert [view["name"] for view in views] == ["14 films", "worked", "Films with one shot"]
    assert [view["name"] for view in page_content(together(*clips), tmp_path)["views"]] == [
        "13 films"
    ]


def test_the_order_of_classes():
    assert ordered({"LS", "CU"}, "scale", SCALES) == (list(SCALES), True)
    assert ordered({"FS", "MS"}, "scale", SCALES) == (["ECS", "CS", "MS", "FS", "LS"], True)
    assert ordered({"wide", "tight"}, "scale", ["tight", "wide"]) == (["tight", "wide"], True)
    assert ordered({"wide", "tight", "mid"}, "scale", SCALES) == (["mid", "tight", "wide"], False)
    assert ordered({"LS", "CU", "OTS"}, "scale", SCALES) == ([*SCALES, "OTS"], False)


@pytest.mark.parametrize("sight", ["protanomaly", "deuteranomaly", "tritanomaly"])
@pytest.mark.parametrize("severity", [0, 100])
@pytest.mark.parametrize(("count", "in_order"), [(5, True), (6, True), (8, False)])
def test_colours_stay_apart_and_in_order_for_colour_blind_readers(sight, severity, count, in_order):
    rgb = np.array([list(bytes.fromhex(c[1:])) for c in colours(count, in_order=in_order)]) / 255
    space = {"name": "sRGB1+CVD", "cvd_type": sight, "severity": severity}
    seen = cspace_convert(rgb, space, "sRGB1").clip(0, 1)
    assert min(deltaE(a, b) for a, b in combinations(seen, 2)) > 10
    if in_order:
        assert np.diff(cspace_convert(seen, "sRGB1", "CAM02-UCS")[:, 0]).min() > 8


@pytest.mark.parametrize(
    ("film", "folder", "links"),
    [
        ("/home/ann/a b#1?.mp4", "/home/ann", ["./a%20b%231%3F.mp4"]),
        ("/home/ann/films/a.mp4", "/home/ann/out", ["./../films/a.mp4", "./a.mp4"]),
        ("/home/ann/films/a.mp4", "/srv/out", ["./a.mp4"]),
        ("/home/ann/films/a.mp4", "/home/shared", ["./a.mp4"]),
    ],
)
def test_links_tell_nothing_above_the_home_folder(film, folder, links, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    assert film_links(Path(film), Path(folder)) == links


def test_thumbnails_keep_within_their_weight(tmp_path, monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (3, 180, 320, 3), np.uint8)
    table = table_of(encode(tmp_path / "a.mp4", list(noise)), range(4))
    monkeypatch.setattr(images, "THUMBNAIL_BYTES", 9000)
    assert sum(map(len, images.images_of(table).thumbnails.values())) < 9000 * 4 / 3 + 100
    monkeypatch.setattr(images, "MOST_PICTURED", 2)
    assert not images.images_of(table).thumbnails
