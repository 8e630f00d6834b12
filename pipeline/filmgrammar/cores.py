"""How many cores this process may keep busy."""

import os

SHARE = "FILMGRAMMAR_CORES"  # set by a user, or for each of several workers on one machine


def allowed_cores() -> int:
    if share := os.environ.get(SHARE):
        return max(1, int(share))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
