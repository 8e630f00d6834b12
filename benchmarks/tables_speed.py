"""Time `find`, `export` and `score`, start-up included.

    python benchmarks/tables_speed.py FILM [RUNS]

The shots and their labels are drawn at random. FILM is any video with sound, which stands as
their source, so that edit lists have a header to read. Prints medians, as Markdown.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import cost

from filmgrammar.classes import CLASSES
from filmgrammar.exports.write import write_table
from filmgrammar.shots.table import FORMAT_VERSION, typed

RUNS = 5
SHOTS, FILMS = 2000, 50
SEARCH = "--scale CU --movement push --min-length 2"
COMMANDS = {
    "100,000 shots": [
        f"find all.csv {SEARCH} -o found.csv",
        f"find all.parquet {SEARCH} -o found.csv",
        f"find fifty-tables {SEARCH} -o found.csv",
        "find all.csv --movement static",
        "find all.csv --min-length 0 -o found.csv",
    ],
    "one film of 2,000 shots": [
        f"find one.csv {SEARCH}",
        *(
            f"export one.csv -o out.{s}"
            for s in ("json", "otio", "xml", "edl", "ale", "eaf", "srt")
        ),
        "export one.csv --labels marks -o out.edl",
        "score one.csv marks",
    ],
}


def film(number: int, source: Path) -> pd.DataFrame:
    rng = np.random.default_rng(number)
    edges = np.r_[0, rng.integers(12, 160, SHOTS).cumsum()]
    times = (edges * 1001 / 24000).round(6)
    columns = {"film": f"film {number}", "shot": np.arange(1, SHOTS + 1), "source": str(source)}
    columns |= {"start_frame": edges[:-1], "end_frame": edges[1:]}
    columns |= {"start_s": times[:-1], "end_s": times[1:], "rate": "24000/1001"}
    for task, names in CLASSES.items():
        columns[task] = columns[f"{task}_guess"] = rng.choice(names, SHOTS)
        columns[f"{task}_confidence"] = rng.random(SHOTS).round(3)
    columns |= {"direction": "left", "speed": rng.random(SHOTS).round(3), "mixed": False}
    columns |= {"transition": "cut", "kind": "picture", "model": "drawn at random"}
    return typed(pd.DataFrame(columns).assign(format_version=FORMAT_VERSION))


def prepare(folder: Path, source: Path) -> None:
    films = [film(number, source) for number in range(FILMS)]
    for number, table in enumerate(films):
        write_table(table, folder / "fifty-tables" / f"{number}.csv")
    for name in ("all.csv", "all.parquet"):
        write_table(pd.concat(films, ignore_index=True), folder / name)
    write_table(films[0], folder / "one.csv")
    (folder / "marks").mkdir()
    labels = films[0][["start_s", "end_s"]].join(films[1][list(CLASSES)])
    labels.to_csv(folder / "marks" / "film 0.csv", index=False)


def timed(command: str, folder: Path) -> tuple[float, float]:
    """Wall and CPU seconds."""
    for old in ("found.csv", "out.json", "out.eaf", "out.srt"):
        (folder / old).unlink(missing_ok=True)
    spent = cost("filmgrammar", *command.split(), folder=folder)
    return spent.wall_s, spent.cpu_s


def main(source: str, runs: int = RUNS) -> None:
    print("| table | `filmgrammar ...` | wall | CPU |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name), Path(source).absolute())
        for table, commands in COMMANDS.items():
            for command in commands:
                times = [timed(command, Path(name)) for _ in range(int(runs))]
                wall, cpu = map(statistics.median, zip(*times, strict=True))
                print(f"| {table} | `{command}` | {wall:.2f} s | {cpu:.2f} s |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
