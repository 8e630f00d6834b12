"""How many cores this process may keep busy, and whether it has a GPU."""

import os
import shutil

from filmgrammar.errors import InputError

SHARE = "FILMGRAMMAR_CORES"  # set by a user, or for each of several workers on one machine


def allowed_cores() -> int:
    """The user's or the worker's share, or else what affinity and a container's quota allow."""
    share = os.environ.get(SHARE, "").strip()
    if not share:
        from loky import cpu_count

        return int(cpu_count())
    if not share.isdecimal() or not int(share):
        raise InputError(f'{SHARE} is "{share}". Give a number of cores, such as 4, or unset it.')
    return int(share)


def share_of(cores: int) -> dict[str, str]:
    """The environment of a worker that has so many cores to itself."""
    pools = ("OMP", "MKL", "OPENBLAS")
    return {SHARE: str(cores)} | {f"{pool}_NUM_THREADS": "1" for pool in pools}


def gpu_in_sight() -> bool:
    """Whether a GPU may run the networks, as far as can be told without importing torch."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden and shutil.which("nvidia-smi") is not None
