"""Real faults, against `analyze` and the stages. After each, a run gives the undisturbed result."""

import os
import random
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from filmgrammar.work import runner, upkeep, workers

PATIENCE_S = 200  # only so that a hang fails


@pytest.fixture(autouse=True)
def the_next_run_is_right(way, undisturbed, cache, monkeypatch):
    yield
    monkeypatch.undo()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FILMGRAMMAR_CACHE", str(cache))
        patch.setenv("FILMGRAMMAR_CORES", "1")
        assert way.call() is None
    assert way.outputs() == undisturbed.outputs()
    assert not list(cache.glob("memo/runs/*/*"))


def results(cache):
    return sum(len(entry.files) == 2 for entry in upkeep.entries(cache / "memo"))


def once(condition, process):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def working(process):
    """The workers of a run."""
    found = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.Error):
            found += [child] * ("--process-name" in child.cmdline())
    return found


def ending(process):
    """Its messages, once it and all that it started have ended, since they share the pipe."""
    return process.communicate(timeout=PATIENCE_S)[1]


def test_kill_9_at_random_moments(way, undisturbed, cache):
    moments = random.Random(way.name)
    for cores in (2, 1):
        before = results(cache)
        process = way.start(cores)
        once(lambda before=before: results(cache) > before, process)
        time.sleep(moments.uniform(0, 0.03))
        process.kill()
        ending(process)
        assert way.outputs().items() <= undisturbed.outputs().items()
    assert results(cache) >= 2


def test_ctrl_c(way):
    process = way.start(2)
    once(lambda: len(working(process)) == 2, process)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    assert (ending(process), process.returncode) == ("", 130)


def test_two_runs_at_once(way, undisturbed):
    """With a memo that keeps nothing, so that the first to end deletes all that it may."""
    for process in [way.start(FILMGRAMMAR_MEMO_GB="0") for _ in range(2)]:
        assert (ending(process), process.returncode)[1] == 0
    assert way.outputs() == undisturbed.outputs()


def test_a_worker_that_is_killed(way, undisturbed):
    process = way.start(2)
    once(lambda: working(process), process)[0].kill()
    assert "tried once more" in ending(process)
    assert (process.returncode, way.outputs()) == (0, undisturbed.outputs())


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="needs Linux's prlimit")
def test_a_worker_that_runs_out_of_memory(way, undisturbed, monkeypatch, capsys):
    submit, starved = workers.Worker.submit, []

    def starve_at_second_film(worker, order):
        if worker._executor and not starved:
            starved.extend(map(psutil.Process, worker._executor._processes))
            starved[0].rlimit(psutil.RLIMIT_AS, (1, 1))
        return submit(worker, order)

    monkeypatch.setattr(workers, "STALL_S", 4)
    monkeypatch.setattr(workers.Worker, "submit", starve_at_second_film)
    monkeypatch.setattr(runner, "WORTH_BYTES", 0)
    monkeypatch.setenv("FILMGRAMMAR_CORES", "2")
    assert way.call() is None
    assert "tried once more" in capsys.readouterr().err
    assert way.outputs() == undisturbed.outputs()


@pytest.mark.parametrize("remembered", [False, True])
def test_a_full_disk(way, undisturbed, cache, remembered):
    """The memo's disk or, where the memo holds everything, the output's."""
    resource = pytest.importorskip("resource")
    if remembered:
        shutil.copytree(undisturbed.root / "cache", cache)
    had = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, had[1]))
    try:
        with open(os.devnull, "w") as nowhere, pytest.MonkeyPatch.context() as patch:  # noqa: PTH123
            patch.setattr("sys.stderr", nowhere)
            message = way.call()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, had)
    assert message.startswith("error: data/shots." if remembered else f"error: {cache}/memo: no")
    assert "File too large" in message
    assert not list(way.root.glob("data/*"))


def test_every_file_of_the_memo_damaged(way, undisturbed, cache):
    shutil.copytree(undisturbed.root / "cache", cache)
    chance = random.Random(0)
    for entry in upkeep.entries(cache / "memo"):
        file = chance.choice(sorted(entry.files))
        whole = file.read_bytes()
        at = chance.randrange(len(whole))
        flipped = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
        file.write_bytes(chance.choice([flipped, whole[:at], b"", bytes(len(whole))]))


@pytest.mark.parametrize(
    ("change", "message"),
    [("replaced", None), ("growing", "changed while it was read"), ("gone", "no such file")],
)
def test_a_film_that_changes_while_it_is_read(
    way, undisturbed, clips, monkeypatch, capsys, change, message
):
    film, perform = way.root / "films/1.mp4", runner.perform
    whole = film.read_bytes()
    shutil.copy(clips / "films/4.mp4", film)
    replacements = [whole]

    def disturbed(order):
        report = perform(order)
        if order.job.files[0] == Path("films/1.mp4"):
            if change == "gone":
                film.unlink(missing_ok=True)
            elif change == "growing":
                film.write_bytes(film.read_bytes() + b"\0\0\0\x08free")
            elif replacements:
                film.write_bytes(replacements.pop())
        return report

    monkeypatch.setattr(runner, "perform", disturbed)
    said = f"{way.call() or ''}{capsys.readouterr().err}"
    if message:
        assert f"error: films/1.mp4: {message}" in said
        assert not any(b"1.mp4" in content for content in way.outputs().values())
    else:
        assert way.outputs() == undisturbed.outputs()
    film.write_bytes(whole)
