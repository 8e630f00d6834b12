"""A table as Markdown, CSV and LaTeX, and a confusion matrix as CSV and a picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix
from tabulate import tabulate

from filmgrammar.files import whole_file

WORDS = ("task", "model", "network", "claim", "verdict")  # the columns that are not figures


def write_table(stem: Path, table: pd.DataFrame) -> str:
    """The CSV holds plain numbers, and the others are laid out to be read. Returns the Markdown."""
    shown = _shown(table)
    sides = ["left" if name in WORDS else "right" for name in shown]
    texts = {
        suffix: tabulate(
            shown.to_numpy(), [*shown], style, colalign=sides, disable_numparse=True
        ).replace("±", plus_minus)
        for suffix, style, plus_minus in (
            (".md", "pipe", "±"),
            (".tex", "latex_booktabs", r"$\pm$"),
        )
    }
    # After a line break, LaTeX would take a bracket for the break's own argument.
    texts[".tex"] = texts[".tex"].replace("[", "{[}")
    texts[".csv"] = table.round(4).to_csv(index=False, lineterminator="\n").rstrip()
    for suffix, text in texts.items():
        with whole_file(stem.with_suffix(suffix)) as draft:
            draft.write_text(f"{text}\n", "utf-8")
    return texts[".md"]


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[[name for name in table if name in WORDS]].copy()
    for name, heading in {"accuracy": "accuracy (%)", "macro_f1": "macro-F1 (%)"}.items():
        if name in table:
            shown[heading] = list(map(_spread, table[name], table[f"{name}_sd"]))
    costs = {"million_parameters": "parameters (M)", "gflops": "GFLOPs", "cpu_ms": "CPU ms a shot"}
    for name, heading in costs.items():
        if name in table:
            shown[heading] = table[name].map(_three_digits)
    if "gflops_most" in table:
        for line, most in table.gflops_most.dropna().items():
            shown.loc[line, "GFLOPs"] += f" (at most {_three_digits(most)})"
    if "points" in table:
        found = map(_interval, table.points, table.low, table.high)
        shown.insert(2, "difference (95% interval)", list(found))
    return shown


def _spread(mean: float, deviation: float) -> str:
    if np.isnan(mean):
        return "not run"
    return f"{100 * mean:.1f}" + ("" if np.isnan(deviation) else f" ± {100 * deviation:.1f}")


def _three_digits(value: float) -> str:
    if not value > 0:
        return "-"
    return np.format_float_positional(value, 3, unique=False, fractional=False, trim="-")


def _interval(points: float, low: float, high: float) -> str:
    if np.isnan(points):
        return "-"
    return f"{points:+.1f}" + (f" ({low:+.1f} to {high:+.1f})" if np.isfinite(low) else "")


def write_confusion(stem: Path, answers: pd.DataFrame, classes: Sequence[str], title: str) -> None:
    counts = confusion_matrix(answers.label, answers.guess, labels=classes)
    with whole_file(stem.with_suffix(".csv")) as draft:
        pd.DataFrame(counts, classes, classes).to_csv(draft, index_label="label \\ guess")
    with rc_context({"text.parse_math": False}), whole_file(stem.with_suffix(".png")) as draft:
        figure = Figure(figsize=(5, 5), layout="constrained")
        display = ConfusionMatrixDisplay(counts, display_labels=classes)
        display.plot(ax=figure.subplots(), cmap="Blues", colorbar=False, values_format="d")
        display.ax_.set(title=title, xlabel="guess", ylabel="label")
        figure.savefig(draft)
