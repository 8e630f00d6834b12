"""How many cores this process may keep busy, and holding its libraries to that."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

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
    pools = (SHARE, "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
    blas = ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
    return dict.fromkeys(pools, str(cores)) | dict.fromkeys(blas, "1")


@contextmanager
def threads_held() -> Iterator[None]:
    """Hold the libraries that are loaded, which count the machine's cores, to the allowed ones.

    BLAS gets one thread: our matrices are small, and its sums depend on how it divides them.
    """
    cores = allowed_cores()
    with ExitStack() as stack:
        stack.enter_context(_pools(len(sys.modules)).limit(limits=1, user_api="blas"))
        for name, get, put in [
            ("cv2", "getNumThreads", "setNumThreads"),
            ("torch", "get_num_threads", "set_num_threads"),
        ]:
            if (library := sys.modules.get(name)) and (had := getattr(library, get)()) > cores:
                stack.callback(getattr(library, put), had)
                getattr(library, put)(cores)
        yield


@lru_cache(maxsize=1)
def _pools(_modules: int) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
