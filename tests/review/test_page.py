from playwright.sync_api import expect

from filmgrammar.review.store import LabelStore
from filmgrammar.video.discover import Film


def rows(path):
    return path.read_text().splitlines()[1:]


def test_one_key_a_shot(open_desk, serve, visit, tmp_path):
    page, file = visit(serve(open_desk())), tmp_path / "labels/a.csv"
    expect(page.locator("#accept")).to_contain_text("Accept CU · pan")
    page.keys("Space Shift+Digit5 t")
    assert rows(file) == ["0.000,1.000,CU,pan,", "1.000,2.000,LS,pan,", "2.000,3.000,,tilt,"]
    page.keys("1 Space")
    assert rows(file)[2:] == ["2.000,3.000,ECU,tilt,", "3.000,4.000,,,titles"]
    page.keys("z z z m ArrowLeft ArrowLeft Backspace")
    assert rows(file) == ["0.000,1.000,CU,pan,", "2.000,3.000,,,mixed movement"]


def test_one_task_least_confident_first(open_desk, serve, visit, tmp_path):
    page = visit(serve(open_desk()))
    page.select_option("#task", "scale")
    page.select_option("#order", "doubt")
    page.keys("4 Space")
    assert rows(tmp_path / "labels/a.csv") == ["2.000,3.000,CU,,", "3.000,4.000,MS,,"]
    page.select_option("#show", "corrected")
    expect(page.locator("#count")).to_have_text("1 of 1 done")


def test_the_grid_accepts_all_but_the_picked(open_desk, serve, visit, tmp_path):
    page = visit(serve(open_desk()))
    page.keys("g")
    page.locator(".tile").nth(1).click()
    page.keys("6 ArrowRight Enter")
    page.wait_for_function("() => [...document.images].every((image) => image.complete)")
    page.keys("Space")
    labels = ["1.000,2.000,ELS,,", "2.000,3.000,CU,,", "3.000,4.000,CU,,"]
    assert rows(tmp_path / "labels/a.csv") == labels
    page.keys("z")
    assert rows(tmp_path / "labels/a.csv") == labels[:1]


def test_mending_boundaries(open_desk, serve, visit, tmp_path):
    page, file = visit(serve(open_desk())), tmp_path / "edits/a.csv"
    page.locator("#strip").click(position={"x": 1, "y": 5})
    page.keys("> c")
    expect(page.locator("#title")).to_have_text("a · shot 1 of 5")
    page.keys("ArrowRight")
    page.locator("#strip").click(position={"x": 1, "y": 5})
    page.keys("> > ,")
    expect(page.locator("#picture")).to_have_attribute("data-shows", "a@29")
    expect(page.locator("#outside")).to_have_text("After this shot")
    page.keys("] ArrowRight j")
    assert rows(file) == ["add,10,cut", "remove,25,", "add,30,cut", "remove,50,"]
    page.keys("z z z")
    expect(page.locator("#title")).to_have_text("a · shot 1 of 4")


def test_the_page_stays_put_when_a_label_cannot_be_saved(
    open_desk, serve, visit, film, monkeypatch
):
    name = "<img src=x> & 50%"
    address = serve(open_desk(films=[Film(name, film.path)]))
    page = visit(address)

    def full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(LabelStore, "write", full)
        page.keys("Space")
    expect(page.locator("#alerts")).to_contain_text("Not saved. No space left")
    expect(page.locator("#title")).to_have_text(f"{name} · shot 1 of 4")
    other = visit(address)
    page.keys("Space")
    expect(page.locator("#alerts")).to_be_empty()
    expect(other.locator("#count")).to_have_text("1 of 4 done")


def test_labels_that_an_older_copy_took_away_are_offered_back(open_desk, serve, visit, tmp_path):
    page, file = visit(serve(open_desk())), tmp_path / "labels/a.csv"
    page.keys("Space Space")
    file.write_text("start,end,scale,movement,note\n")
    expect(page.locator("#alerts")).to_contain_text("2 of the labels made here went missing")
    page.keys("ArrowLeft Shift+Digit4")
    expect(page.locator("#alerts")).to_contain_text("1 of the labels")
    page.get_by_text("Put them back").click()
    expect(page.locator("#alerts")).to_be_empty()
    assert rows(file) == ["0.000,1.000,CU,pan,", "1.000,2.000,MS,pan,"]
