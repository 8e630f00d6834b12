"""A step for the runner's own tests. Its films are text files that say how it is to behave."""

import os
import signal
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.work.runner import run
from filmgrammar.work.step import Job, Step


@dataclass(frozen=True)
class Shout(Step):
    """It notes each loading and each film in `log`, with the process that did it."""

    log: Path
    weights: Path | None = None

    def recipe(self):
        return f"{self.log} {self.weights and self.weights.read_text()}"

    def load(self):
        if self.weights and self.weights.read_text() == "broken":
            raise InputError("the weights are broken")
        self.note("load")
        return self.write

    def write(self, path, film):
        text = film.read_text()
        self.note(film.name)
        first_time = len(self.noted(film.name)) == 1
        if text == "die" or (text == "die once" and first_time):
            os.kill(os.getpid(), signal.SIGKILL)
        if text == "greedy":
            bytearray(1 << 60)
        if text == "bad":
            raise InputError(f"{film}: is bad")
        if text == "bug":
            raise KeyError("bug")
        if text == "hang":
            threading.Event().wait()
        time.sleep(0.05 * text.startswith("slow"))
        path.write_text(text.upper())

    def note(self, word):
        with self.log.open("a") as log:
            log.write(f"{word} {os.getpid()} {os.environ.get('FILMGRAMMAR_CORES')}\n")

    def noted(self, word):
        """The process and its share of cores, for each time that the word was noted."""
        lines = [line.split() for line in self.log.read_text().splitlines()]
        return [(int(pid), int(cores)) for said, pid, cores in lines if said == word]


def shout(step, films):
    jobs = [Job(film.name, (film,), (film,)) for film in films]
    return run(step, jobs, lambda _, entry: entry.read_text(), title="films")
