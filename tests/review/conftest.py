import threading
from fractions import Fraction

import numpy as np
import pytest
from playwright.sync_api import expect

from chromium import browser  # noqa: F401
from filmgrammar.params.shots import ShotsParams
from filmgrammar.review.desk import Desk
from filmgrammar.review.prepare import prepare_films
from filmgrammar.review.reel import Guesser
from filmgrammar.review.server import listen, make_server
from filmgrammar.review.setup import Setup
from filmgrammar.video.discover import Film
from filmgrammar.video.encode import write_video


def guess(film, table):
    """Stands in for the model: CU and pan, ever less sure, and titles from frame 75."""
    return table.assign(
        kind=np.where(table["start_frame"] < 75, "picture", "titles"),
        scale="CU",
        movement="pan",
        scale_confidence=0.9 - table["start_frame"] / 200,
        movement_confidence=0.95,
    )


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """Four shots of a second each, with a bar at the top whose length is the frame's number."""
    pictures = np.zeros((4, 25, 60, 104, 3), np.uint8)
    pictures[:] = np.array([(200, 0, 0), (0, 90, 0), (0, 0, 250), (200, 200, 0)])[
        :, None, None, None
    ]
    pictures = pictures.reshape(100, 60, 104, 3)
    for number, picture in enumerate(pictures):
        picture[:16] = 0
        picture[:16, :number] = 255
    path = tmp_path_factory.mktemp("films") / "a.mkv"
    write_video(path, pictures, Fraction(25), crf=10)
    return Film("a", path)


@pytest.fixture
def open_desk(film, tmp_path):
    def make(**options):
        usual = {"films": [film], "guesser": Guesser(guess, "stand-in")}
        shots = ShotsParams(detector="content")
        folders = {"labels": tmp_path / "labels", "edits": tmp_path / "edits"}
        desk = Desk(Setup(shots=shots, **folders, **usual | options))
        prepare_films(desk)
        return desk

    return make


@pytest.fixture
def serve():
    running = []

    def start(desk):
        listener, server = listen(0), make_server(desk)
        running.append((server, threading.Thread(target=server.run, args=([listener],))))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        running[-1][1].start()
        return address

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a tab whose `keys` presses keys, and waits after each until the page is done."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 720}), []
    expect.set_options(timeout=60_000)

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))

        def keys(text):
            for key in text.split():
                page.keyboard.press(key)
                expect(page.locator("body")).to_have_attribute("aria-busy", "false")

        page.keys = keys
        page.goto(address)
        expect(page.locator("#title")).to_contain_text("shot")
        return page

    yield open_tab
    context.close()
    assert not errors
