"""How long a report takes to write and to open, and what it weighs.

    python benchmarks/report_speed.py FILM      # divided into 2,000 shots of uneven lengths
    python benchmarks/report_speed.py FOLDER    # each clip in it is one shot

The labels are random, which makes no difference to time or weight.
"""

import shutil
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from filmgrammar.classes import CLASSES
from filmgrammar.report.page import write_report
from filmgrammar.shots.table import make_table, typed
from filmgrammar.video.discover import Film, find_films
from filmgrammar.video.probe import probe

SHOTS, OPENINGS = 2000, 3
PAINTED = """async () => {
  await Promise.all([...document.querySelectorAll("#cards img")].map((img) => img.decode()));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() / 1000;
}"""


def divided(film: Film, shots: int, random: np.random.Generator) -> pd.DataFrame:
    info = probe(film.path)
    frames = int((info.duration_s or 0) * info.rate)
    if frames < shots:
        sys.exit(f"{film.path}: give a film whose header counts at least {shots} frames.")
    weights = random.lognormal(0, 0.8, shots)
    lengths = 1 + random.multinomial(frames - shots, weights / weights.sum())
    times = np.arange(frames + 1) / float(info.rate)
    return make_table(film, info, times, list(pairwise([0, *lengths.cumsum()])))


def main() -> None:
    given, random = Path(sys.argv[1]), np.random.default_rng(0)
    shots = 1 if given.is_dir() else SHOTS
    table = pd.concat(divided(film, shots, random) for film in find_films([given]))
    for task, names in CLASSES.items():
        table[task] = table[f"{task}_guess"] = random.choice(names, len(table))
        table[f"{task}_confidence"] = random.random(len(table)).round(3)
    table = typed(table.assign(kind="picture", model="random"))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        began, began_cpu = time.perf_counter(), time.process_time()
        write_report(table, path)
        wall_s, cpu_s = time.perf_counter() - began, time.process_time() - began_cpu
        print(f"{len(table)} shots, {(table.end_s - table.start_s).sum() / 60:.0f} minutes")
        print(f"written in {wall_s:.1f} s ({cpu_s:.1f} s of CPU)")
        print(f"weighs {path.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(OPENINGS):
            page = browser.new_page()
            meter = page.context.new_cdp_session(page)
            meter.send("Performance.enable")
            page.goto(path.as_uri())
            opened_s = page.evaluate(PAINTED)
            used = {m["name"]: m["value"] for m in meter.send("Performance.getMetrics")["metrics"]}
            print(f"opens in {opened_s:.2f} s ({used['ProcessTime']:.2f} s of the tab's CPU)")
            page.close()


if __name__ == "__main__":
    main()
