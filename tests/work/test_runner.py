import os
import shutil
import sys

import cv2
import psutil
import pytest
from threadpoolctl import threadpool_info

from filmgrammar.cores import allowed_cores
from filmgrammar.errors import InputError
from filmgrammar.work import runner, workers
from filmgrammar.work.step import threads_held
from toy_steps import Shout, shout


@pytest.fixture
def step(tmp_path):
    return Shout(tmp_path / "log")


@pytest.fixture
def films(tmp_path):
    def write(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"f{number}").write_text(text)
        return [tmp_path / f"f{number}" for number in range(len(texts))]

    return write


@pytest.fixture
def wide(monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_CORES", "2")
    monkeypatch.setattr(runner, "WORTH_BYTES", 0)


def test_a_small_job_stays_in_this_process(step, films, monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_CORES", "8")
    assert list(shout(step, films("a", "b", "c")).results.values()) == ["A", "B", "C"]
    assert step.noted("load") == [(os.getpid(), 8)]


def test_small_films_go_to_workers_once_they_prove_slow(step, films, monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_CORES", "2")
    monkeypatch.setattr(runner, "time", type("Clock", (), {"monotonic": iter(range(9)).__next__}))
    assert len(shout(step, films(*"abcdefghijkl")).results) == 12
    here = [step.noted(f"f{number}")[0][0] == os.getpid() for number in range(12)]
    assert here == [True] * 2 + [False] * 10


def test_workers_keep_the_order_and_their_models(step, films, wide):
    made = films("slow", "b", "slow and larger", "d", "e", "f")
    assert list(shout(step, made[:4]).results.values()) == ["SLOW", "B", "SLOW AND LARGER", "D"]
    assert shout(step, made).worked_on == {"f4", "f5"}
    assert [cores for pid, cores in step.noted("load") if pid != os.getpid()] == [1, 1]


def test_a_dead_worker_costs_at_most_its_own_film(step, films, wide):
    outcome = shout(step, films("die once", "die", "greedy", "bad", "bug", "slow", "g"))
    assert outcome.results == {"f0": "DIE ONCE", "f5": "SLOW", "f6": "G"}
    causes = ["process that worked on it died", "not enough memory", "is bad", "KeyError('bug')"]
    assert all(c in fault for c, fault in zip(causes, outcome.faults.values(), strict=True))
    assert [cores for _, cores in step.noted("f0")] == [1, 2]  # alone, the second time
    assert len(step.noted("f5")) == len(step.noted("f3")) == 1


def test_a_worker_that_stalls_is_not_waited_for(step, films, wide, monkeypatch):
    monkeypatch.setattr(workers, "STALL_S", 0.6)
    outcome = shout(step, films("hang", "b"))
    assert (outcome.results, "stalled" in outcome.faults["f0"]) == ({"f1": "B"}, True)


def test_a_worker_that_died_while_idle_is_replaced(step, films, wide):
    made = films("a", "b", "c", "d")
    shout(step, made[:2])
    psutil.Process(step.noted("load")[0][0]).kill()
    assert list(shout(step, made).results.values()) == ["A", "B", "C", "D"]


def test_a_bug_with_one_film_keeps_its_traceback(step, films):
    with pytest.raises(KeyError):
        shout(step, films("bug"))


def test_weights_that_fail_or_change_stop_the_whole_run(tmp_path, films, wide, monkeypatch):
    step = Shout(tmp_path / "log", tmp_path / "weights")
    step.weights.write_text("broken")
    with pytest.raises(InputError, match=r"^the weights are broken$"):
        shout(step, films("a", "b", "c"))
    step.weights.write_text("old")
    monkeypatch.setattr(runner, "allowed_cores", lambda: step.weights.write_text("new"))
    with pytest.raises(InputError, match="not those that this run began with"):
        shout(step, films("a", "b", "c"))


def test_a_copy_in_the_same_run_is_worked_on_once(step, films):
    outcome = shout(step, films("a", "a"))
    assert (outcome.results, outcome.worked_on) == ({"f0": "A", "f1": "A"}, {"f0"})


@pytest.mark.parametrize(
    ("wanted", "memory_gb", "shares"), [(99, 64, [1] * 8), (3, 64, [3, 3, 2]), (99, 2, [4, 4])]
)
def test_workers_divide_the_cores_and_fit_the_memory(wanted, memory_gb, shares, monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_CORES", "8")
    monkeypatch.setattr(workers, "_free_memory", lambda: memory_gb << 30)
    planned = workers.environments(wanted, gpu=False)
    assert [int(environment["FILMGRAMMAR_CORES"]) for environment in planned] == shares


def test_workers_take_the_gpus_in_turn_while_they_have_room(tmp_path, monkeypatch):
    stand_in = tmp_path / "nvidia-smi"
    stand_in.write_text(f"#!{sys.executable}\nprint('GPU-a, 5000\\nGPU-b, 900')")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FILMGRAMMAR_CORES", "6")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(workers, "_gpu_seats", workers._gpu_seats.__wrapped__)
    monkeypatch.setattr(workers, "_free_memory", lambda: 64 << 30)
    planned = workers.environments(99, gpu=True)
    assert [share["CUDA_VISIBLE_DEVICES"] for share in planned] == ["GPU-a", "GPU-b", "GPU-a"]
    assert [share["FILMGRAMMAR_CORES"] for share in planned] == ["2"] * 3
    assert len(workers.environments(99, gpu=False)) == 6


def test_results_of_a_gpu_and_a_cpu_are_kept_apart(step, films, monkeypatch):
    monkeypatch.setattr(Shout, "uses_gpu", True)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    worked = []
    for visible in ("0", "", "0", ""):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        worked.append(len(shout(step, films("a")).worked_on))
    assert worked == [1, 1, 0, 0]


def test_libraries_are_held_to_one_thread_and_then_let_go():
    had = cv2.getNumThreads()
    cv2.setNumThreads(4)
    with threads_held():
        assert cv2.getNumThreads() == 1
        assert {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"} <= {1}
    assert cv2.getNumThreads() == 4
    cv2.setNumThreads(had)


@pytest.mark.skipif(not shutil.which("taskset"), reason="needs Linux's affinity")
def test_cores_follow_the_affinity(monkeypatch):
    monkeypatch.delenv("FILMGRAMMAR_CORES")
    had = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(had)])
    try:
        assert allowed_cores() == 1
    finally:
        os.sched_setaffinity(0, had)


@pytest.mark.parametrize(
    ("name", "text"),
    [("CORES", "two"), ("CORES", "0"), ("MEMO_GB", "5 GB"), ("MEMO_GB", "-1"), ("RAY", "local")],
)
def test_a_bad_setting_is_named(step, films, monkeypatch, name, text):
    monkeypatch.setenv(f"FILMGRAMMAR_{name}", text)
    with pytest.raises(InputError, match=f'"{text}"'):
        shout(step, films("a"))
