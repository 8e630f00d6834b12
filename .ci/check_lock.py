"""Fail when dvc.lock was not made from the committed code, weights and params."""

import sys

from dvc.repo import Repo

MADE_BY_STAGES = ("data/", "models")  # absent from a fresh clone

stale = [
    f"{stage}: {what}"
    for stage, changes in Repo().status().items()
    for change in changes
    for what in ([change] if isinstance(change, str) else change.get("changed deps", ()))
    if not what.startswith(MADE_BY_STAGES)
]
if stale:
    sys.exit(
        "\n".join(["dvc.lock is out of date. Run `make repro` and commit the result.", *stale])
    )
print("dvc.lock matches the code and params.")
