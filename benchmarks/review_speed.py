"""How long the review page takes from a key press to the next shot's picture.

    python benchmarks/review_speed.py FILM

The film is cut into 3,000 equal shots, of which all but those pressed are labelled already. They
come in a shuffled order, so that no shot's picture is at hand from its neighbour.
"""

import shutil
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from filmgrammar.review.desk import Desk
from filmgrammar.review.prepare import prepare_films
from filmgrammar.review.reel import Guesser
from filmgrammar.review.server import listen, make_server
from filmgrammar.review.setup import Setup
from filmgrammar.shots.edits import Edits, write_edits
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import Film

SHOTS, PRESSES, PAUSE_MS = 3000, 40, 600
PRESS = """async () => {
  const { list } = await import("./list.js");
  const next = list.shots[list.at + 1], began = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (list.shots[list.at] !== next || !document.getElementById("picture").dataset.shows);
  return performance.now() - began;
}"""


def shuffled_guesses(_: Film, table: pd.DataFrame) -> pd.DataFrame:
    confidence = np.random.default_rng(0).random(len(table))
    return table.assign(kind="picture", scale="MS", movement="pan", scale_confidence=confidence)


def make_desk(film: Film, folder: Path) -> Desk:
    times = frame_times(film.path)
    if len(times) <= SHOTS:
        sys.exit(f"{film.path}: give a film of at least {SHOTS} frames.")
    edges = np.linspace(0, len(times) - 1, SHOTS + 1).astype(int)
    write_edits(folder / "edits/a.csv", Edits(dict.fromkeys(edges[:-1], "cut"), only=True))
    rows = pd.DataFrame({"start": times[edges[:-1]], "end": times[edges[1:]]}).round(3)
    rows = rows.assign(scale="MS", movement="pan")[rows.index % (SHOTS // (PRESSES + 1)) > 0]
    (folder / "labels").mkdir()
    rows.to_csv(folder / "labels/a.csv", index=False)
    guesser = Guesser(shuffled_guesses, "shuffled")
    desk = Desk(
        Setup(films=[film], labels=folder / "labels", edits=folder / "edits", guesser=guesser)
    )
    prepare_films(desk)
    return desk


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server, listener = (
            make_server(make_desk(Film("a", Path(sys.argv[1])), Path(folder))),
            listen(0),
        )
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.wait_for_selector("#picture[data-shows*='@']")
        print(f"first picture: {page.evaluate('performance.now()'):.0f} ms")
        page.select_option("#show", "todo")
        page.select_option("#order", "doubt")
        waits = []
        for _ in range(PRESSES):
            page.wait_for_timeout(PAUSE_MS)
            waits.append(page.evaluate(PRESS))
    median, high = np.percentile(waits, [50, 95])
    print(
        f"key to next picture: median {median:.0f} ms, 95% {high:.0f} ms, worst {max(waits):.0f} ms"
    )


if __name__ == "__main__":
    main()
