"""Each shipped graph answers as the torch module that it was exported from."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
from skimage import data

from filmgrammar.analysis.models import load_models
from filmgrammar.classes import TASKS
from filmgrammar.frames.record import resized
from filmgrammar.graphs import Graph
from filmgrammar.modalities import dinov2
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.modalities.encoders import torch_encoder
from filmgrammar.modalities.maps import network_input
from filmgrammar.modalities.saliency.estimate import torch_r3net
from filmgrammar.modalities.segmentation import torch_unet
from filmgrammar.modalities.tensors import on_arrays
from filmgrammar.network.checkpoint import load_model
from filmgrammar.params.features import FeaturesParams
from filmgrammar.params.saliency import SaliencyParams
from filmgrammar.params.segmentation import SegmentationParams
from filmgrammar.weightfile import SHIPPED, load_weights, shipped

PICTURES = [resized(p, 224) for p in (data.astronaut()[:288], data.coffee()[:, :300])]
# On a machine with a GPU, torch runs there: these then bound how far it is from a CPU.
MAP_TOLERANCE, GUESS_TOLERANCE = 0.05, 0.1


@pytest.mark.parametrize(
    ("kind", "params"), [("segmentation", SegmentationParams()), ("saliency", SaliencyParams())]
)
def test_maps(kind, params):
    graph = Graph(kind, load_weights(shipped(kind), kind=kind)[0])
    network = on_arrays((torch_unet if kind == "segmentation" else torch_r3net)(params))
    for picture in PICTURES:
        given = network_input(picture[None])
        np.testing.assert_allclose(graph(given), network(given), atol=MAP_TOLERANCE)


def test_features_in_eight_bits():
    graph = dinov2.FramingGraph(dinov2.adapted_weights())
    network = on_arrays(torch_encoder(FeaturesParams()))
    for picture in PICTURES:
        grey = dinov2.prepared(picture, dinov2.grid_of(*picture.shape[:2]))[None]
        apart = np.abs(graph(grey) - network(grey))[0]
        assert apart[: dinov2.POOLED].mean() < 0.12  # of a standard deviation
        assert apart[dinov2.POOLED :].max() < GUESS_TOLERANCE


@pytest.mark.parametrize("task", TASKS)
def test_heads(task):
    model, (network, _) = load_models(None).networks[task], load_model(shipped(task), task)
    (name,) = model.blueprint.reads
    shape = (3, dinov2.SIZE) if task == "scale" else len(MEASURES)
    given = np.random.default_rng(0).random(shape, np.float32)
    expected = network.probabilities({name: torch.from_numpy(given[None])})[0]
    np.testing.assert_allclose(model.probabilities({name: given}), expected, atol=1e-5)


def test_graphs_hold_no_weights():
    files = list(SHIPPED.glob("*.onnx"))
    assert len(files) == 5
    for file in files:
        weights = onnx.load(file, load_external_data=False).graph.initializer
        assert weights and not any(weight.raw_data for weight in weights)


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """With telemetry on, it leaves a device identifier and its events in the cache folder."""
    own = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": ""}
    program = "from filmgrammar.analysis.models import load_models; load_models(None)"
    subprocess.run([sys.executable, "-c", program], env=os.environ | own, check=True)
    assert not list(tmp_path.rglob("Microsoft"))
