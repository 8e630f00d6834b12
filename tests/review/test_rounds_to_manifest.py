import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction

import cv2
import numpy as np
import pandas as pd
from playwright.sync_api import expect

from filmgrammar.video.encode import write_video


def pictures(seed):
    """Three shots of 20 frames, each a drift over coloured blotches."""
    for colours in np.random.default_rng(seed).integers(0, 256, (3, 4, 8, 3), np.uint8):
        scene = cv2.resize(colours, (180, 90), interpolation=cv2.INTER_NEAREST)
        yield from (scene[:, at // 4 : at // 4 + 160] for at in range(20))


@contextmanager
def review(study, visit, *options):
    command = [sys.executable, "-c", "from filmgrammar.cli.main import main; main()", "review"]
    command += [*options, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=study.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = visit(server.stdout.readline().strip())
            expect(page.locator("#preparing")).to_be_empty()
            yield page
            page.close()
        finally:
            server.kill()


def test_two_rounds_a_leader_and_a_mended_boundary_reach_the_manifest(study, visit):
    for seed, name in enumerate("abc"):
        write_video(study.root / f"films/{name}.mp4", pictures(seed), Fraction(20))
    study.set_params(shots={"detector": "content", "threshold": 15})

    with review(study, visit, "--round", "anna", "--blind") as page:
        page.keys("2 s  4 p  5 t    1 i  3 o  l    6 b  2 f  4 h")
    with review(study, visit, "--round", "ben", "--blind") as page:
        expect(page.locator("#count")).to_have_text("0 of 9 done")
        page.keys("2 s  3 p  5 t    1 i  3 s  l    6 b  2 f  5 p")
    with review(study, visit, "--settle") as page:
        expect(page.locator("#count")).to_have_text("0 of 3 settled")
        expect(page.locator("#agreement")).to_contain_text("75% of 8 scales, Cohen’s κ 0.70")  # noqa: RUF001
        page.locator("#strip").click(position={"x": 1, "y": 5})
        page.keys(". . . [")  # the first difference, a's second shot, now starts at frame 23
        page.keys("3 o")  # and the third stays unsettled
        expect(page.locator("#count")).to_have_text("2 of 3 settled")

    study.run("dvc", "repro")
    manifest = pd.read_parquet(study.root / "data/manifest.parquet")
    found = manifest[["film", "start_frame", "scale", "movement", "reason"]].fillna("")
    assert found.to_numpy().tolist() == [
        ["a", 0, "CU", "static", ""],
        ["a", 23, "MCU", "pan", ""],
        ["a", 40, "LS", "tilt", ""],
        ["b", 0, "ECU", "push", ""],
        ["b", 20, "MCU", "pull", ""],
        ["b", 40, "", "", "titles"],
        ["c", 0, "ELS", "boom", ""],
        ["c", 20, "CU", "follow", ""],
        ["c", 40, "", "", "rounds differ"],
    ]
