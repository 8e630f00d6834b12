"""Sending orders to a Ray cluster. Nodes only read: each result comes back through Ray."""

import logging
import os
import re
import socket
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from filmgrammar.cores import share_of
from filmgrammar.errors import InputError
from filmgrammar.work.memo import Version
from filmgrammar.work.step import Order, Report, lost, perform
from filmgrammar.work.watch import at_work, become_worker

GPU_SHARE = 0.25  # of a GPU, for one film
RETRIES = 3  # of a film whose node or worker died
SPARE_ORDERS = 64  # sent beyond the cluster's cores, so that an autoscaler sees the demand
POLL_S = 5
PATIENCE_S = 600  # with a cluster that has no cores

_joined: list[str] = []


def on_cluster(
    orders: Iterable[Order], address: str, *, gpu: bool
) -> Iterator[tuple[Order, Report]]:
    """Each order with its report, as they finish."""
    ray = _join(address)
    gpus = GPU_SHARE if gpu and ray.cluster_resources().get("GPU") else 0
    task = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=RETRIES, max_calls=0)(_perform)
    waiting, alive_s = iter(orders), time.monotonic()
    sent: dict[Any, Order] = {}
    try:
        while True:
            resources = ray.cluster_resources()
            cores = int(resources.get("CPU", 0))
            for order in islice(waiting, max(0, cores + SPARE_ORDERS - len(sent))):
                sent[task.remote(order)] = order
            if not sent:
                return
            if cores and resources.get("GPU", 0) >= gpus:
                alive_s = time.monotonic()
            elif time.monotonic() - alive_s > PATIENCE_S:
                raise InputError(f"{address}: the Ray cluster has no node to work on. Start one.")
            for done in ray.wait(list(sent), timeout=POLL_S)[0]:
                order = sent.pop(done)
                yield order, _receive(ray, done, order)
    finally:
        for unfinished in sent:
            ray.cancel(unfinished, force=True)


def _receive(ray: Any, done: Any, order: Order) -> Report:
    try:
        report, content = ray.get(done)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, InputError):
            raise error.cause from None
        cause = str(error).strip().splitlines()[-1]
        raise InputError(
            f"A Ray node could not do the work ({cause}). "
            "Every node needs the same filmgrammar and libraries, and room for temporary files."
        ) from error
    except ray.exceptions.RayError:
        return lost(order, "the Ray workers that took it died")
    if not report.fault:
        order.draft.write_bytes(content)
    return report


def _join(address: str) -> Any:
    """Ray, connected. The connection is kept, and with it the workers' loaded models."""
    place = re.fullmatch(r"\[?([^/]+?)\]?:(\d{1,5})", address)
    if not place and address != "auto":
        raise InputError(
            f'"{address}" is no Ray address. Give the head node\'s HOST:PORT, or auto.'
        )
    try:
        import ray
    except ModuleNotFoundError as error:
        raise InputError(
            'A cluster needs Ray. In the folder that you installed from, run: pip install ".[ray]"'
        ) from error
    if _joined and _joined.pop() != address:
        ray.shutdown()
    try:
        if not ray.is_initialized():
            if place:  # Ray itself would go on trying for minutes
                socket.create_connection((place[1], int(place[2])), POLL_S).close()
            ray.init(address, logging_level=logging.ERROR)
    except (OSError, OverflowError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(
            f"{address}: can't join a Ray cluster there ({error}). Check it with `ray status`."
        ) from error
    _joined.append(address)
    return ray


def _perform(order: Order) -> tuple[Report, bytes]:
    os.environ.update(share_of(1))
    become_worker(os.getppid())
    with suppress(OSError):  # a job that names its files in full needs no folder
        os.chdir(order.folder)
    for file, version in zip(order.job.files, order.versions, strict=True):
        if _looks(Version.of(file)) != _looks(version):
            fault = (
                f"{order.folder / file}: the node {socket.gethostname()} does not see this file as "
                "it is here. Share its folder with every node, under the same path."
            )
            return Report(fault=fault), b""
    with at_work(), tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        report = replace(perform(replace(order, draft=draft)), bug=None)
        return report, b"" if report.fault else draft.read_bytes()


def _looks(version: Version | None) -> tuple[int, int] | None:
    """As much of a version as is the same through every mount of a file."""
    return (version.size, version.modified_ns // 10**9) if version else None
