"""Two real Ray nodes, which talk to nothing but each other."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import filmgrammar
from filmgrammar.errors import InputError
from filmgrammar.work import cluster
from filmgrammar.work.memo import Version
from filmgrammar.work.step import Job, Order
from toy_steps import Shout, shout

pytest.importorskip("ray")

PATIENCE_S = 300  # only so that a hang fails
LOOPBACK_ONLY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or Ray finds its address by the route to 8.8.8.8
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
}


@pytest.fixture
def nodes(tmp_path):
    """Their process, the environment that sends work to them, and the second node."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:  # sockets' paths
        settings = LOOPBACK_ONLY | {"RAY_TMPDIR": short, "RAY_AUTH_TOKEN": secrets.token_hex()}
        own = {
            "PYTHONPATH": str(Path(filmgrammar.__file__).parents[1]),
            "FILMGRAMMAR_CACHE": str(tmp_path / "nodes' own"),
        }
        with subprocess.Popen(
            [sys.executable, Path(__file__).with_name("two_nodes.py")],
            env=os.environ | settings | own,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            address, raylet = process.stdout.readline().split()
            assert address.startswith("127.0.0.1:")
            yield process, settings | {"FILMGRAMMAR_RAY": address}, psutil.Process(int(raylet))


def has_a_film(node):
    with suppress(psutil.Error):
        return any("ray::_perform" in " ".join(child.cmdline()) for child in node.children())


def test_killing_a_node_midway_loses_no_film(way, undisturbed, nodes):
    process, settings, second = nodes
    prelude = "runner.perform = None  # nothing is done here"
    if way.name == "analyze":
        prelude += f"\noptions = ['--ray', '{settings.pop('FILMGRAMMAR_RAY')}']"
    run = way.start(prelude=prelude, **settings)
    deadline = time.monotonic() + PATIENCE_S
    while not has_a_film(second):
        assert run.poll() is None, run.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    print(file=process.stdin, flush=True)
    assert process.stdout.readline() == "killed\n"
    assert run.poll() is None
    said = run.communicate(timeout=PATIENCE_S)[1]
    assert run.returncode == 0, said
    assert way.outputs() == undisturbed.outputs()


def test_an_address_without_a_cluster_is_refused(tmp_path, monkeypatch):
    (tmp_path / "film").write_text("a")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and not listening
        monkeypatch.setenv("FILMGRAMMAR_RAY", f"127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(InputError, match="can't join a Ray cluster"):
            shout(Shout(tmp_path / "log"), [tmp_path / "film"])


def test_a_node_that_sees_another_file_does_not_work_on_it(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(cluster, "become_worker", lambda _: None)
    (film := tmp_path / "film").write_text("here")
    job, seen = Job("film", (film,), (film,)), (Version.of(film),)
    film.write_text("on the node")
    order = Order(Shout(tmp_path / "log"), "", job, seen, (None,), tmp_path / "draft", Path.cwd())
    assert "Share its folder with every node" in cluster._perform(order)[0].fault
