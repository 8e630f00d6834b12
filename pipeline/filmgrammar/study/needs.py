"""What the `needs` stage tells the others: one small file each, which is their dependency.

A stage so runs again when it is first needed or its checkpoint changes, and not whenever the
model does.
"""

import json
from pathlib import Path
from typing import Any

from filmgrammar.files import whole_file
from filmgrammar.progress import say
from filmgrammar.study.layout import NEEDS


def write_need(stage: str, **facts: object) -> None:
    with whole_file(NEEDS / f"{stage}.json") as draft:
        draft.write_text(json.dumps(facts) + "\n")


def read_need(stage: str) -> dict[str, Any]:
    file = NEEDS / f"{stage}.json"
    return json.loads(file.read_text()) if file.is_file() else {}


def skipped(stage: str) -> bool:
    """Whether no model reads this stage's records. If so, leave a note as its output."""
    if read_need(stage).get("needed", True):
        return False
    say(f"{stage}: skipped, since no model reads it")
    with whole_file(Path("data", stage, "skipped.txt")) as draft:
        draft.write_text("No model in params.yaml reads this.\n")
    return True
