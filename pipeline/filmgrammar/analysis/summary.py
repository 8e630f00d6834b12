"""A few lines on a labelled shot table."""

import pandas as pd

from filmgrammar.classes import TASKS


def summary(table: pd.DataFrame) -> str:
    pictures = table[table.kind == "picture"]
    kinds = ", ".join(f"{count} {kind}" for kind, count in table.kind.value_counts().items())
    lines = [f"shots: {len(table)} ({kinds})"]
    if pictures.movement.notna().any():
        lengths = pictures.end_s - pictures.start_s
        lines.append(f"length: mean {lengths.mean():.1f} s, median {lengths.median():.1f} s")
    for task in TASKS:
        if (shares := pictures[task].value_counts(normalize=True)).size:
            lines.append(f"{task}: " + ", ".join(f"{n} {share:.0%}" for n, share in shares.items()))
    return "\n".join([*lines, f"The labels are guesses of the model {table.model.iloc[0]}."])
