"""What was labelled here, kept so as to notice when another program saves an older copy.

A spreadsheet that had a label file open writes it back as it was when opened. The labels made
meanwhile are then missing, and the page offers to put them back.
"""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from filmgrammar.labels.label import Verdict
from filmgrammar.labels.match import Coverage

Span = tuple[float, float]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._history: dict[str, dict[Span, list[Verdict]]] = defaultdict(dict)
        self._read_to = 0

    def record(self, film: str, span: Span, before: Verdict, after: Verdict) -> None:
        line = json.dumps([film, span, astuple(before), astuple(after)])
        # The label itself is on disk by now, so a journal that can't be written stops nothing.
        with suppress(OSError), self.path.open("a", encoding="ascii") as file:
            file.write(f"\n{line}")

    def undone(self, film: str, labels: Coverage) -> list[tuple[Span, Verdict]]:
        """The ranges that went back to something earlier, each with what was last said here."""
        self._catch_up()
        later: list[Span] = []
        found = []
        for span, said in reversed(self._history[film].items()):
            now = labels.match(*span).verdict
            # A label on a mended shot takes the place of those on the shots that it overlaps.
            if now != said[-1] and now in said and not _overlaps(span, later):
                found.append((span, said[-1]))
            later.append(span)
        return sorted(found, key=lambda change: change[0])

    def _catch_up(self) -> None:
        """Take in what this process, or another on the same folder, has appended."""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            file.seek(self._read_to)
            for line in file:
                with suppress(ValueError):  # empty, or cut short by a full disk
                    film, (start_s, end_s), before, after = json.loads(line)
                    said = self._history[film].pop((start_s, end_s), [])
                    self._history[film][start_s, end_s] = [*said, Verdict(*before), Verdict(*after)]
            self._read_to = file.tell()


def _overlaps(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
