"""Label files from elsewhere: read as the pipeline would, and written plainly, one a film."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError
from filmgrammar.importers.plan import Plan
from filmgrammar.labels.reader import read_labels
from filmgrammar.params.labels import LabelsParams
from filmgrammar.video.discover import Film
from filmgrammar.video.probe import probe


def plan_ranges(
    plan: Plan, sources: Sequence[Path], films: Sequence[Film], params: LabelsParams
) -> None:
    """Only the films that have labels join the study."""
    by_name, infos = {film.name: film for film in films}, {f.name: probe(f.path) for f in films}
    for source in sources:
        labels = read_labels(source, params, infos)
        if labels.empty:
            raise InputError(f"{source}: labels no shot. Fill in its scale or movement column.")
        for film, rows in labels.groupby("film"):
            name = plan.place(by_name[str(film)])
            target = plan.data.labels / f"{name}.csv"
            plan.add_table(target, _table(rows))
            plan.labelled.add(name)
            plan.notes.append(f"{target}: {len(rows)} ranges.")


def _table(labels: pd.DataFrame) -> list[Sequence[object]]:
    cells = labels[["start_s", "end_s", "scale", "movement", "left_out"]].fillna("")
    rows = [(f"{start:.6f}", f"{end:.6f}", *said) for start, end, *said in cells.to_numpy()]
    return [("start", "end", "scale", "movement", "left_out"), *rows]
