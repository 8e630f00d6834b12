"""Timing a command as its user meets it: start-up included, and nothing remembered."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(sys.executable).parent


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    megabytes: float  # the peak of the largest process


def cost(*command: object, folder: Path | None = None, runs: int = 1) -> Cost:
    """The median run of a program of this environment."""
    return sorted(_once([*map(str, command)], folder) for _ in range(runs))[runs // 2]


def _once(command: list[str], folder: Path | None) -> Cost:
    with tempfile.TemporaryDirectory() as memo, tempfile.TemporaryFile() as log:
        path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"FILMGRAMMAR_CACHE": memo, "PATH": path}
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode()}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
