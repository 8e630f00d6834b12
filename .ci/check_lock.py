"""Fail when dvc.lock was not made from the committed code, weights and params."""

import sys

from dvc.repo import Repo

from filmgrammar.study.stamps import STAMPS, write_stamps

MADE_BY_STAGES = ("data/", "models")  # absent from a fresh clone

write_stamps()
stale = [
    f"{stage}: {what}"
    for stage, changes in Repo().status().items()
    if stage != "stamps"  # it depends on all the code, and the others on the code that they use
    for change in changes
    for what in ([change] if isinstance(change, str) else change.get("changed deps", ()))
    if what.startswith(STAMPS.as_posix()) or not what.startswith(MADE_BY_STAGES)
]
if stale:
    sys.exit(
        "\n".join(["dvc.lock is out of date. Run `make repro` and commit the result.", *stale])
    )
print("dvc.lock matches the code and params.")
