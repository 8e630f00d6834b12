"""The guides' commands, run as they stand, with the wheel, on tiny films."""

import json
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import httpx
import opentimelineio as otio
import pandas as pd
import pytest
from ruamel.yaml import YAML

from filmgrammar.params.sample import SampleParams
from filmgrammar.render.sample import write_sample

ROOT = Path(__file__).parents[2]
TINY = {
    "sample": {"films": 3, "shots": 8, "shot_frames": 6, "long_side": 64},
    "frames": {"segments": 2, "long_side": 160},
    "train": {"epochs": 1},
    "evaluate": {"resamples": 100},
}


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rendered")
    write_sample(folder, SampleParams(films=3, shots=8, shot_frames=14, long_side=160))
    return folder


def commands(page):
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text())
    return [line for block in blocks for line in block.splitlines()]


def follow(lines, installed, folder):
    """What each command printed. `review` gets a correction, and a study gets tiny params."""
    printed = {}
    for line in lines:
        if line.startswith("cd "):
            folder /= line.removeprefix("cd ")
            params = YAML().load(folder / "params.yaml")
            for section, values in TINY.items():
                params[section].update(values)
            YAML().dump(params, folder / "params.yaml")
        elif line.startswith("filmgrammar review"):
            correct_a_shot(line, installed, folder)
        else:
            printed[line] = installed.run(folder, "bash", "-c", line)
    return printed


def correct_a_shot(line, installed, folder):
    """Call the first film's first shot an ELS that booms, as the page would, and press Ctrl-C."""
    with subprocess.Popen(
        ["bash", "-c", f"exec {line}"],
        cwd=folder,
        env=installed.variables | {"BROWSER": "true"},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            page = httpx.Client(base_url=server.stdout.readline().strip(), trust_env=False)
            study = page.get("/api/study", timeout=60).json()
            name, deadline = study["films"][0], time.monotonic() + 300
            while '"start"' not in (found := page.post("/api/films", json={"films": [name]})).text:
                assert time.monotonic() < deadline, found.text
                time.sleep(0.3)
            shot = found.json()[0]["shots"][0]
            change = {"film": name, "shot": [shot["start"], shot["end"]], "before": {}}
            change["after"] = {"scale": "ELS", "movement": "boom"}
            asked = {"identity": study["identity"], "changes": [change]}
            page.post("/api/label", json=asked).raise_for_status()
            server.send_signal(signal.SIGINT)
            assert server.wait(60) in (0, 130)
        finally:
            server.kill()


def test_the_first_commands_of_the_readme(installed, rendered, tmp_path):
    shutil.copyfile(rendered / "films/sample-01.mp4", tmp_path / "film.mp4")
    follow([c for c in commands("README.md") if c.startswith("filmgrammar")], installed, tmp_path)
    assert len(pd.read_csv(tmp_path / "shots.csv")) == 8
    assert "ELS,boom" in (tmp_path / "labels/film.csv").read_text()


def test_the_scholar_gets_a_comparison_with_the_corrections_in_it(installed, rendered, tmp_path):
    shutil.copytree(rendered / "films", tmp_path / "films")
    (tmp_path / "films/sample-03.mp4").rename(tmp_path / "films/vertigo.mp4")
    follow(commands("docs/scholar.md"), installed, tmp_path)
    first = pd.read_csv(tmp_path / "corrected.csv").iloc[0]
    assert (first.scale, first.movement) == ("ELS", "boom")
    assert pd.isna(first.scale_confidence)
    page = (tmp_path / "comparison.html").read_text()
    assert all(film in page for film in ("sample-01", "sample-02", "vertigo"))


def test_the_editor_gets_a_timeline_and_clips_of_the_static_close_ups(
    installed, rendered, tmp_path
):
    shutil.copytree(rendered / "films", tmp_path / "footage/day 1")
    analyse, *others = commands("docs/editor.md")
    follow([analyse], installed, tmp_path)
    table = pd.read_csv(tmp_path / "shots.csv", dtype=str)
    table["scale"] = "LS"  # whatever the model makes of drawn figures
    table.loc[[1, 9], ["scale", "movement"]] = "CU", "static"
    table.to_csv(tmp_path / "shots.csv", index=False)
    follow(others, installed, tmp_path)
    timeline = otio.adapters.read_from_file(str(tmp_path / "close-ups.xml"))
    assert len(timeline.video_tracks()[0].find_clips()) == 2
    assert len(list((tmp_path / "close-ups").iterdir())) == 2


def test_the_researcher_fine_tunes_compares_and_upgrades(install, rendered, tmp_path):
    installed, study = install(), tmp_path / "my-study"
    shutil.copytree(rendered, tmp_path, dirs_exist_ok=True)
    shutil.copyfile(rendered / "films/sample-01.mp4", tmp_path / "new-film.mp4")
    printed = follow(commands("docs/researcher.md"), installed, tmp_path)
    assert "uses the rendered sample" not in printed["dvc repro"]
    assert "calibration_error" in printed["dvc metrics diff"]
    assert re.search(r"model.depth +3 +4", printed["dvc exp diff depth-3 depth-4"])
    assert pd.read_csv(tmp_path / "shots.csv").model[0].startswith("study")

    def ran(*command):
        return re.findall(r"Running stage '(\S+)'", installed.run(study, "dvc", *command))

    assert ran("repro") == ["stamps"]
    assert ran("exp", "run", "--temp", "-S", "evaluate.resamples=101") == ["stamps", "evaluate"]

    for name, stages in {
        "weights/flow.safetensors": {"flow"},
        "weights/movement.safetensors": {"train@movement"},
        "project/stages/evaluate.py": {"evaluate"},
    }.items():
        original = (installed.package / name).read_bytes()
        (installed.package / name).write_bytes(original + b"\n")
        assert ran("repro", "stamps") == ["stamps"]
        status = json.loads(installed.run(study, "dvc", "status", "--json"))
        assert set(status) == {"stamps", *stages}
        (installed.package / name).write_bytes(original)
