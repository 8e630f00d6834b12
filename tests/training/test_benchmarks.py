import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from filmgrammar.evaluation.run import evaluate
from filmgrammar.training import loader
from filmgrammar.training.run import train_task
from made_studies import small_params

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU here")


@pytest.fixture(scope="module")
def gpu():
    return SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "gpu.py")))


def test_the_whole_step_compiles_as_one_graph_in_mixed_precision(gpu):
    graphs = []

    def noting(graph, _inputs):
        graphs.append(graph.code)
        return graph.forward

    with torch.compiler.set_stance(force_backend=noting):
        found = gpu.compare(gpu.paper_params(tiny=True), "movement", steps=2)
    assert len(graphs) == 1
    assert all(word in graphs[0] for word in ("flip", "arcsinh", "conv3d", "linear"))
    assert found.agrees


def test_the_plain_loop_trains_the_same_network_with_its_resnet(gpu):
    params = gpu.paper_params(tiny=True)
    network = gpu.build_network(params.blueprint("scale"))
    before = network.first["scale"].weight.clone()
    gpu.plain_step(network, gpu.made_up_batch(network.blueprint, 4), params)()
    assert not network.first["scale"].weight.cpu().equal(before)


def test_the_large_set_benchmark_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loader, "KEPT_BYTES", 0)
    monkeypatch.setattr(sys, "argv", ["", ".", "--shots", "57", "--workers", "1"])
    runpy.run_path(str(BENCHMARKS / "large_set.py"), run_name="__main__")
    assert "57 shots, 27 of them to train on" in capsys.readouterr().out


@needs_gpu
@pytest.mark.parametrize("task", ["scale", "movement"])
def test_the_gpu_answers_as_the_cpu_does(gpu, task):
    assert gpu.compare(gpu.paper_params(tiny=True), task, steps=5).agrees


@needs_gpu
@pytest.mark.parametrize("precision", ["auto", "16-mixed"])
def test_the_gpu_learns_in_mixed_precision(manifest, precision):
    params = small_params(train={"precision": precision, "learning_rate": 0.02})
    train_task(params, manifest, "movement")
    assert evaluate(params, manifest)["movement"]["accuracy"] > 0.9
