"""The one reader of label files, for the pipeline, `score` and `review`."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.labels.clock import Clock
from filmgrammar.labels.files import label_files, round_folders
from filmgrammar.labels.label import Label, Verdict
from filmgrammar.labels.ranges import HEADER, Films, check_overlaps, read_ranges
from filmgrammar.labels.rounds import merge_rounds
from filmgrammar.labels.words import Vocabulary
from filmgrammar.params.labels import LabelsParams
from filmgrammar.progress import say
from filmgrammar.sheet import Problems, Row, Sheet, is_blank, read_sheets

if TYPE_CHECKING:
    from filmgrammar.video.probe import VideoInfo

COLUMNS = {
    "film": "str",
    "start_s": "float64",
    "end_s": "float64",
    "scale": "str",
    "movement": "str",
    "left_out": "str",
    "file": "str",
    "line": "int64",
}


def read_labels(
    path: Path,
    params: LabelsParams,
    films: "Mapping[str, VideoInfo | Clock] | None",
    *,
    pass_over_others: bool = False,
) -> pd.DataFrame:
    """The settled labels of a file or a folder, by film and time, with no overlaps.

    Guesses and differences between rounds never come out as classes. `films` may come from
    `clocks_of(shot_table)`. Without it, only seconds can be read, and no film is checked.
    Labels of any other film are an error, unless `pass_over_others` is set.
    """
    clocks = None
    if films is not None:
        clocks = {n: f if isinstance(f, Clock) else Clock.of_video(f) for n, f in films.items()}
    known = Films(clocks, first_timecode=params.first_timecode, pass_over_others=pass_over_others)
    reader = LabelReader(params, known)
    if not path.exists():
        raise InputError(f"{path}: no such label file or folder.")
    problems = Problems()
    labels = reader.read_files(label_files(path) if path.is_dir() else {path: path.stem}, problems)
    rounds = [reader.read_files(label_files(f), problems) for f in round_folders(path).values()]
    problems.check()
    if others := sorted(known.passed_over):
        more = f" and {len(others) - 5} more" if len(others) > 5 else ""
        say(f"{path}: passed over the labels of other films ({', '.join(others[:5])}{more}).")
    for file, count in reader.guesses.items():
        say(
            f"{file}: {count} classes are still the model's guesses, and count as unlabelled. "
            "To accept one, empty its scale_guess or movement_guess cell, "
            "or use `filmgrammar review`."
        )
    if rounds:
        labels, waiting = merge_rounds(labels, rounds)
        for reason, count in Counter(waiting).items():
            advice = "Use `filmgrammar review --settle`."
            say(f"{path}: {count} shot(s) are not settled ({reason}). {advice}")
    return labels_table(labels)


def labels_table(labels: list[Label]) -> pd.DataFrame:
    rows = [
        (x.film, x.start_s, x.end_s, v.scale, v.movement, v.left_out, str(p.sheet.path), p.row.line)
        for x in sorted(labels, key=lambda label: (label.film, label.start_s))
        for v, p in [(x.verdict, x.place)]
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


class LabelReader:
    def __init__(self, params: LabelsParams, films: Films) -> None:
        self.films = films
        self.words = {task: Vocabulary(params, task) for task in TASKS}
        self.guesses: Counter[Path] = Counter()

    def read_files(self, files: Mapping[Path, str], problems: Problems) -> list[Label]:
        """The rows that say something, from files given with the film they are named after."""
        labels = []
        for path, named in files.items():
            try:
                for sheet in read_sheets(path, HEADER):
                    labels += [x for x in self._read_sheet(sheet, named, problems) if x.verdict]
            except InputError as error:
                problems.add_error(path, error)
        check_overlaps([label.place for label in labels], problems)
        return labels

    def _read_sheet(self, sheet: Sheet, named: str, problems: Problems) -> list[Label]:
        """Every row, those with an empty verdict too."""
        if not {"scale", "movement", "left_out"} & set(sheet.columns):
            raise InputError(
                f"{sheet.path}, line {sheet.header.line}: the header has no scale or movement "
                "column. Add or rename one."
            )
        verdicts = {id(row): self.verdict(sheet, row, problems) for row in sheet.records()}
        ranges = read_ranges(sheet, named, self.films, problems)
        return [Label(r.film, r.start_s, r.end_s, verdicts[id(r.row)], r) for r in ranges]

    def verdict(self, sheet: Sheet, row: Row, problems: Problems) -> Verdict:
        classes = {}
        for task in TASKS:
            text, guess = sheet.cell(row, task), sheet.cell(row, f"{task}_guess")
            if not is_blank(text) and text.casefold() == guess.casefold():
                self.guesses[sheet.path] += 1
                continue
            try:
                classes[task] = self.words[task].read(text)
            except ValueError as cause:
                problems.add(sheet.path, row.line, cause)
        reason = sheet.cell(row, "left_out")
        if is_blank(reason) or reason.casefold() in ("no", "n", "false", "0"):
            return Verdict(classes.get("scale"), classes.get("movement"))
        is_tick = reason.casefold() in ("x", "yes", "y", "true", "1")
        return Verdict(left_out="left out" if is_tick else reason)
