import csv
import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from filmgrammar.exports.write import write_table
from filmgrammar.shots.table import whole_table
from filmgrammar.video.discover import Film
from made_films import encode
from made_tables import command, cut, guessed, together
from numbered_films import number, numbered, table_of

ODD = '=1+1 </script><img src=x onerror=alert(1)> & "it\'s"\t東京 {{ 7 }} <!--'


@pytest.fixture(scope="module")
def tab(browser):
    expect.set_options(timeout=30_000)
    return browser.new_page(viewport={"width": 1200, "height": 800})


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a table's report, and afterwards checks that it had no fault and asked for nothing."""
    faults = []
    heard = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: faults.append(dialog.message),
        "console": lambda line: "FILE_NOT_FOUND" in line.text or faults.append(line.text),
        "request": lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url),
    }
    for event, listener in heard.items():
        tab.on(event, listener)

    def open_report(table=None, path=tmp_path / "report.html"):
        if table is not None:
            write_table(table, path)
        tab.goto(path.as_uri())
        assert tab.evaluate("'ready' in document.body.dataset"), faults
        assert not re.search("NaN|undefined|null|Infinity", drawn(tab))
        return tab

    yield open_report
    for event, listener in heard.items():
        tab.remove_listener(event, listener)
    assert not faults


def drawn(page):
    return re.sub(r"data:image[^\"]*", "", page.inner_html("main"))


def titles(page):
    return page.locator("figure h2").all_text_contents()


def cards(page):
    return [int(text) for text in page.locator("#cards b").all_text_contents()]


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_label(f"Save {name}", exact=True).dispatch_event("click")
    return Path(download.value.path()).read_bytes().decode("utf-8-sig")


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def stopped_on(page):
    page.locator("#video").evaluate(
        """async (video) => {
          while (!(video.played.length && video.paused && !video.seeking) && !video.hidden)
            await new Promise(requestAnimationFrame);
        }"""
    )
    picture = Image.open(io.BytesIO(page.locator("#video").screenshot())).convert("RGB")
    across = np.asarray(picture)[picture.height // 3, picture.width // 16 :: picture.width // 8]
    return number(np.broadcast_to(across[:8].repeat(16, axis=0), (48, 128, 3)))


def test_the_figures_and_whose_labels_they_are(visit, worked):
    page = visit(worked)
    figures = " ".join(page.inner_text("#figures").split())
    assert "Picture shots 6 29.0 s on screen Mean length (ASL) 4.8 s" in figures
    assert "Black 2 5.0 s, counted apart Titles 1 6.0 s" in figures
    notes = page.inner_text("#notes")
    assert "Scale labels: 5 are guesses of the model tiny-1; 1 is a person" in notes
    assert "worked: the film was not found" in notes
    assert "by a person" in page.locator(".card").nth(4).inner_text()


def test_filters(visit, worked):
    page = visit(worked)
    page.get_by_label("CU", exact=True).press("Space")
    assert cards(page) == [2, 3, 5]
    page.get_by_label("Least confidence").fill("57")
    assert cards(page) == [2, 3, 5]  # a person corrected the last, whose guess had 30%
    page.get_by_label("Most confidence").fill("80")
    assert cards(page) == [3, 5]
    page.get_by_label("Confidence of").select_option("scale")
    assert cards(page) == [3]
    page.get_by_text("Clear filters").click()
    expect(page.locator("#count")).to_have_text("9 of 9 shots")
    page.get_by_label("static").check()
    page.get_by_label("pan").check()
    page.get_by_label("Shortest").fill("2")
    page.get_by_label("Order").select_option("long")
    assert cards(page) == [5, 4, 7]
    assert [row[1] for row in rows(saved(page, "these shots as CSV"))] == ["shot", "5", "4", "7"]


def test_every_chart_saves(visit, worked):
    page = visit(worked)
    tables = {title: rows(saved(page, f"{title} as CSV")) for title in titles(page)}
    assert len(tables) == 7
    assert ["CU", "3", "0.5", "11", "0.37931"] in tables["Shot scale"]
    assert ["CU", "LS", "1", "0.5"] in tables["Which scale follows which"]
    assert ["12", "", "1"] in tables["Shot lengths"]
    assert ["4.5", "30", "5"] in tables["Cutting rate"]
    assert ["dissolve", "1", "0.25", "0"] in tables["Transitions"]
    assert tables["Timeline"][5][7:10] == ["CU", "", "person"]
    words = list(ElementTree.fromstring(saved(page, "Shot scale as SVG")).itertext())
    assert {"worked: shot scale", "50% (3)", "38%"} <= set(words)
    assert "guesses of the model tiny-1" in " ".join(words)


def test_names_stay_text(visit, worked):
    page = visit(together(worked.assign(film=ODD), guessed(cut("a\x01b")).assign(scale="<b>")))
    assert page.locator("tbody th").all_text_contents() == [ODD, "a\x01b"]
    assert [row[:2] for row in rows(saved(page, "Films compared as CSV"))[1:]] == [
        [f"'{ODD}", "6"],
        ["a\x01b", "3"],
    ]
    words = set(ElementTree.fromstring(saved(page, "Timelines as SVG")).itertext())
    assert {ODD, "a\ufffdb", "<b>"} <= words
    page.locator("tbody button").first.click()
    assert page.text_content("h1") == ODD
    assert f"{ODD}: timeline" in ElementTree.fromstring(saved(page, "Timeline as SVG")).itertext()


def test_many_films_sort_and_turn_pages(visit):
    page = visit(together(*(guessed(cut(f"f{n}", (0, 10, 50 + n))) for n in range(22))))
    for _ in range(2):
        page.get_by_role("button", name="Mean").press("Enter")
    assert page.locator("tbody th").all_text_contents()[:2] == ["f21", "f20"]
    page.get_by_text("Next films").click()
    assert page.locator("tbody th").all_text_contents() == ["f1", "f0"]
    assert len(rows(saved(page, "Films compared as CSV"))) == 23


@pytest.mark.parametrize(("suffix", "first_ms"), [("mp4", 0), ("mkv", 8000)])
def test_a_shot_plays_to_its_last_frame(visit, tmp_path, suffix, first_ms):
    (tmp_path / "work/films").mkdir(parents=True)
    stamps_ms = [first_ms + 40 * n for n in range(60)]
    film = encode(tmp_path / f"work/films/a #1%.{suffix}", numbered(60), stamps_ms=stamps_ms)
    write_table(guessed(table_of(film, [0, 20, 33, 34, 60])), tmp_path / "shots.csv")
    command("export", tmp_path / "shots.csv", "-o", tmp_path / "work/out/r.html")
    assert tmp_path.name not in (tmp_path / "work/out/r.html").read_text("utf-8")
    page = visit(path=(tmp_path / "work").rename(tmp_path / "moved") / "out/r.html")
    page.locator(".card").nth(1).press("Enter")
    assert stopped_on(page) == 32
    played = page.locator("#video").evaluate("video => video.played.start(video.played.length - 1)")
    assert played == pytest.approx(first_ms / 1000 + 0.8, abs=0.02)
    page.keyboard.press("ArrowRight")
    assert stopped_on(page) == 33
    page.keyboard.press("Escape")
    timeline = page.get_by_role("img", name="Timeline")
    timeline.click(position={"x": 150, "y": 30})
    assert stopped_on(page) == 19


def test_a_mailed_page_asks_for_its_film(visit, tmp_path):
    film = encode(tmp_path / "a.mp4", numbered(30))
    write_table(table_of(film, [0, 10, 30]), tmp_path / "r.html")
    (tmp_path / "mail").mkdir()
    page = visit(path=Path(shutil.copy(tmp_path / "r.html", tmp_path / "mail")))
    page.locator(".card").first.click()
    expect(page.locator("#why")).to_contain_text("put a.mp4 beside this page")
    expect(page.locator("#poster")).to_be_visible()
    page.set_input_files("#file", film)
    assert stopped_on(page) == 9


def test_a_changed_film_is_neither_shown_nor_played(visit, tmp_path):
    table = table_of(encode(tmp_path / "a.mp4", numbered(30)), [0, 10, 30])
    encode(tmp_path / "a.mp4", numbered(50))
    page = visit(table)
    assert "a: the film has changed" in page.inner_text("#notes")
    assert not page.locator("#cards img").count()
    page.locator(".card").first.click()
    expect(page.locator("#why")).to_contain_text("has changed")


def test_tables_of_every_kind(visit, worked, tmp_path):
    assert titles(page := visit(cut())) == [
        "Timeline",
        "Shot lengths",
        "Cutting rate",
        "Transitions",
    ]
    assert "No shot has a label" in page.inner_text("#notes")
    assert "Cutting rate" not in titles(visit(worked.iloc[[1, 3, 4]]))
    assert "A selection" in page.inner_text("#notes")
    assert titles(visit(guessed(cut(edges=(0, 30))))) == [
        "Timeline",
        "Shot scale",
        "Camera movement",
    ]
    assert titles(visit(worked[:1])) == ["Timeline"]
    assert "holds no shots" in visit(worked[:0]).inner_text("#notes")
    Image.new("RGB", (40, 30), "red").save(tmp_path / "a.png")
    still = guessed(whole_table(Film("a", tmp_path / "a.png"))).assign(movement=None)
    assert titles(visit(still)) == ["Shot scale"]
    assert (
        page.locator("#cards img").evaluate("img => img.decode().then(() => img.naturalWidth)")
        == 40
    )
    assert "Films compared" in titles(visit(together(still, cut(), worked[1:2], worked[:1])))


def test_a_narrow_screen_needs_no_scrolling_sideways(visit, worked, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    page = visit(together(worked.assign(film="long name " * 9), guessed(cut())))
    for view in (0, 1):
        page.select_option("#view", index=view)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    tab.set_viewport_size({"width": 1200, "height": 800})
