"""CineScale: one CSV for each film, with the scale of one frame in every second."""

import re
from collections import Counter
from pathlib import Path

from filmgrammar.errors import InputError
from filmgrammar.importers.classes import Translator
from filmgrammar.importers.plan import Plan
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.ranges import FILM_END, read_seconds
from filmgrammar.sheet import Header, Problems, is_blank, read_sheets
from filmgrammar.timecode import clock_to_seconds

HEADER = Header(
    {"time": ("time",), "scale": ("shotscale",)},
    lambda found: len(found) == 2,
    "the columns time and shotscale",
)
# CineScale's FS is a foreground shot, which must not be taken for a full shot.
CODES = ("foreground", "ECU", "CU", "MCU", "MS", "MLS", "LS", "ELS", "insert", "NA")
_WITHOUT_CLASS = ("foreground", "MLS", "insert")


def plan_cinescale(plan: Plan, path: Path, film: str, clock: Clock, translator: Translator) -> None:
    runs: list[tuple[float, float, str]] = []
    dropped: Counter[str] = Counter()
    seconds = sorted(_read_seconds(path).items())
    for at, (time_s, code) in enumerate(seconds):
        word = code if translator.knows("scale", code) else CODES[int(code)]
        if word in _WITHOUT_CLASS and not translator.knows("scale", word):
            dropped[word] += 1
        elif scale := translator.read("scale", word):
            end_s = min([time_s + 1, *(later for later, _ in seconds[at + 1 : at + 2])])
            joins = runs and runs[-1][1:] == (time_s, scale)
            runs.append((runs.pop()[0] if joins else time_s, end_s, scale))
    translator.check(path)
    if runs and not clock.reaches(runs[-1][1] - 1):
        raise InputError(
            f"{path}: labels {runs[-1][1]:.0f} s, but {film} lasts {clock.end_s:.0f} s. "
            "Give the edition of the film that CineScale labelled."
        )
    rows: list[tuple[object, ...]] = [(f"{s:.3f}", f"{e:.3f}", scale) for s, e, scale in runs]
    if runs and not clock.reaches(runs[-1][1] + 1e-3):  # the last second is cut short
        start_s, _, scale = runs[-1]
        rows[-1:] = [(f"{start_s:.3f}", FILM_END, scale)] if start_s < clock.end_s else []
    target = plan.data.labels / f"{film}.csv"
    plan.add_table(target, [("start", "end", "scale", "movement"), *((*row, "") for row in rows)])
    plan.labelled.add(film)
    plan.notes.append(f"{target}: {len(rows)} ranges from {len(seconds)} seconds.")
    if dropped:
        counts = ", ".join(f"{count} s of {word}" for word, count in sorted(dropped.items()))
        plan.notes.append(f"Left unlabelled: {counts}. --scale-map MLS=MS would keep that class.")


def _read_seconds(path: Path) -> dict[float, str]:
    seconds: dict[float, str] = {}
    problems = Problems()
    for sheet in read_sheets(path, HEADER):
        for row in sheet.records():
            time, code = sheet.cell(row, "time"), sheet.cell(row, "scale")
            try:
                sheet.check_width(row)
                time_s = clock_to_seconds(time) if ":" in time else read_seconds(time)
                if not is_blank(code) and not re.fullmatch(r"\d([.,]0+)?", code):
                    raise ValueError(f'shotscale "{code}" is not one of the codes 0 to 9')
                code = "9" if is_blank(code) else code[0]
                if seconds.setdefault(time_s, code) != code:
                    raise ValueError(f"the time {time} has two codes. Keep one row")
            except ValueError as cause:
                problems.add(path, row.line, cause)
    problems.check()
    return seconds
