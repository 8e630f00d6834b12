"""Measures every speed and size figure of docs/benchmarks.md, and writes them into that page.

    python benchmarks/speed.py DATA INPUTS [--only PART ...]

Run it on a quiet machine: it takes about 15 minutes, held to two cores. The large inputs are made
once, in the folder INPUTS.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from archive_speed import clip_costs_ms, idle_repro_s
from speed_inputs import CASES, CLIP, FEATURE, MAIN, TENTH, Case, prepare
from timing import Cost, cost

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "benchmarks.md"
FILM_STAGES = ("frames", "flow", "segmentation", "saliency", "camera", "features")
TWICE = """
import sys, time, filmgrammar, filmgrammar.graphs as graphs
loads, load = [], graphs.Graph.__init__
graphs.Graph.__init__ = lambda *given: loads.append(1) or load(*given)
filmgrammar.analyze(sys.argv[1])
first, began = len(loads), time.perf_counter()
filmgrammar.analyze(sys.argv[1], whole=True)
print(len(loads) - first, time.perf_counter() - began)
"""

Rows = Iterator[tuple[object, ...]]


@dataclass(frozen=True)
class Bench:
    data: Path
    inputs: Path
    work: Path

    def film(self, case: Case) -> Path:
        film = prepare(case, self.data, self.inputs)
        with film.open("rb") as file:  # so that no command waits for the disk
            while file.read(1 << 24):
                pass
        return film

    def ours(self, command: str, film: Path, runs: int = 1) -> Cost:
        return cost(
            "filmgrammar", command, film, "-o", f"{command}.csv", folder=self.work, runs=runs
        )

    def shots(self) -> int:
        return len(pd.read_csv(self.work / "analyze.csv"))


def against_scenedetect(bench: Bench) -> Rows:
    yield (
        *("input", "minutes", "Mbit/s", "shots", "decoding alone", "`scenedetect`"),
        *("`shots`", "`analyze`", "CPU time of `analyze`", "its memory"),
    )
    for case in CASES:
        film, runs = bench.film(case), 3 if case is MAIN else 1
        floor = cost("python", HERE / "decode_only.py", film)
        theirs = cost(
            *("scenedetect", "-q", "-i", film, "detect-adaptive", "list-scenes"),
            folder=bench.work,
            runs=runs,
        )
        cuts, whole = bench.ours("shots", film), bench.ours("analyze", film, runs)
        yield (
            *(case.name, f"{case.seconds / 60:g}"),
            *(f"{film.stat().st_size * 8e-6 / case.seconds:.1f}", bench.shots()),
            *(f"{each.wall_s:.1f} s" for each in (floor, theirs)),
            *(f"{each.wall_s:.1f} s ({each.wall_s / theirs.wall_s:.2f})" for each in (cuts, whole)),
            *(f"{whole.cpu_s:.1f} s", f"{whole.megabytes:.0f} MB"),
        )


def small_jobs(bench: Bench) -> Rows:
    yield "job", "measured", "aim"
    clip = bench.film(CLIP)
    yield (
        "`analyze` on a 5-second 720p clip",
        f"{bench.ours('analyze', clip, 5).wall_s:.2f} s",
        "3 s",
    )
    bench.ours("analyze", bench.data / "films/bunny.mp4")
    commands = {
        "`--help`": (["--help"], "0.3 s"),
        "`find` on one film's table": (["find", "analyze.csv", "--scale", "CU"], "1 s"),
        "`export` of it to XML": (["export", "analyze.csv", "-o", "shots.xml"], "1 s"),
        "`score` of it": (["score", "analyze.csv", bench.data / "labels/bunny.csv"], "1 s"),
    }
    for name, (arguments, aim) in commands.items():
        yield (
            name,
            f"{cost('filmgrammar', *arguments, folder=bench.work, runs=5).wall_s:.2f} s",
            aim,
        )
    forgetful = os.environ | {"FILMGRAMMAR_CACHE": str(bench.work / "memo")}
    loads, seconds = subprocess.check_output(
        [sys.executable, "-c", TWICE, clip], env=forgetful, text=True
    ).split()
    again = f"{float(seconds):.2f} s, {loads} models loaded"
    yield "a second `filmgrammar.analyze` in one process, on that clip", again, "none loaded"
    yield "`dvc repro` with nothing to do, on 100 films", f"{idle_repro_s()[0]:.1f} s", "3 s"


def long_film(bench: Bench) -> Rows:
    yield "360p H.264", "shots", "`analyze`", "memory"
    for case in (TENTH, FEATURE):
        spent = bench.ours("analyze", bench.film(case))
        minutes = f"{case.seconds // 60} minutes"
        yield minutes, bench.shots(), f"{spent.wall_s:.0f} s", f"{spent.megabytes:.0f} MB"


def many_clips(_: Bench) -> Rows:
    yield "CPU time a clip", "among 500", "among 5,000"
    for step, costs in clip_costs_ms().items():
        yield step, *(f"{milliseconds:.1f} ms" for milliseconds in costs.values())


def stages(bench: Bench) -> Rows:
    yield "films", "shots", "`shots` to `manifest`", "faster than they play", "stored a shot"
    study = bench.work / "study"
    cost("filmgrammar", "init", study)
    for folder in ("films", "labels"):
        shutil.copytree(bench.data / folder, study / folder, dirs_exist_ok=True)
    cost("dvc", "repro", "sample", folder=study)
    spent = cost("dvc", "repro", *FILM_STAGES, "manifest", folder=study)
    shots = pd.read_parquet(study / "data/shots.parquet")
    play_s = (shots.end_s - shots.start_s).sum()
    stored = sum(f.stat().st_size for s in FILM_STAGES for f in (study / "data" / s).rglob("*"))
    yield (
        *(f"{shots.film.nunique()}, of {play_s / 60:.0f} minutes in all", len(shots)),
        *(f"{spent.wall_s:.0f} s", f"{play_s / spent.wall_s:.1f} times"),
        f"{stored / len(shots) / 1e6:.2f} MB",
    )


PARTS: dict[str, Callable[[Bench], Rows]] = {
    part.__name__: part for part in (against_scenedetect, small_jobs, long_film, many_clips, stages)
}


def markdown(rows: Rows) -> str:
    header, *body = rows
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, rule, *body))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as work:
            bench = Bench(arguments.data.absolute(), arguments.inputs.absolute(), Path(work))
            table = markdown(PARTS[name](bench))
        print(table, flush=True)
        before, after = re.split(rf"(?<=<!-- {name} -->\n)(?:\|.*\n)*", PAGE.read_text())
        PAGE.write_text(before + table + after)


if __name__ == "__main__":
    main()
