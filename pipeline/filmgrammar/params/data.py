"""The `data` section: where a study's own material lies."""

from pathlib import Path

from filmgrammar.params.section import Section


class DataParams(Section):
    films: Path = Path("films")
    labels: Path = Path("labels")
    edits: Path = Path("edits")
    checkpoints: Path = Path("checkpoints")
    splits: Path = Path("splits.csv")
