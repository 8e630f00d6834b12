import runpy
import sys
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from lightning.fabric import Fabric

from filmgrammar.evaluation.run import evaluate
from filmgrammar.training import loader
from filmgrammar.training.run import train_task
from made_studies import small_params

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU here")


@pytest.fixture(scope="module")
def gpu():
    return SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "gpu.py")))


def test_the_whole_step_compiles_as_one_graph(gpu):
    graphs = []

    def noting(graph, _inputs):
        graphs.append(graph.code)
        return graph.forward

    with torch.compiler.set_stance(force_backend=noting):
        found = gpu.compare(gpu.paper_params(tiny=True), "movement", steps=2)
    assert len(graphs) == 1
    assert all(word in graphs[0] for word in ("flip", "arcsinh", "conv3d", "linear"))
    assert found.agrees


@pytest.mark.parametrize(
    ("segments", "precision", "slack"), [(2, "32-true", 1e-4), (8, "bf16-mixed", 0.1)]
)
def test_our_step_finds_the_gradients_that_the_plain_loop_does(gpu, segments, precision, slack):
    torch.manual_seed(0)
    changes = {"frames.segments": segments, "model.dropout": 0, "train.compile": False}
    params = gpu.changed(gpu.paper_params(tiny=True), changes)
    ours = gpu.build_network(params.blueprint("movement"))
    batch, plain = gpu.made_up_batch(ours.blueprint, 4), deepcopy(ours)
    batch.lots.zero_()
    gpu.plain_step(plain, batch, params)()
    gpu.Step(ours, params.train, Fabric(accelerator="cpu", precision=precision))(batch)
    found, wanted = (
        torch.cat([w.grad.flatten().cpu() for w in n.parameters()]) for n in (ours, plain)
    )
    assert (found - wanted).norm() < (0.1 if torch.cuda.is_available() else slack) * wanted.norm()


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
