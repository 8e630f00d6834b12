"""What one shot costs a model: parameters, GFLOPs and CPU time, with frozen parts included.

The networks that make the flow, segmentation and saliency maps are counted apart, by `map_cost`.
A multiplication and an addition are two operations, and a picture is 16:9.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode
from torch.utils.flop_counter import FlopCounterMode

from filmgrammar.baselines.resnet import FrozenStages
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.modalities.encoders import torch_encoder
from filmgrammar.modalities.features import FeatureEncoder, feature_size
from filmgrammar.modalities.flow.estimate import load_flow
from filmgrammar.modalities.maps import network_input
from filmgrammar.modalities.saliency.estimate import torch_r3net
from filmgrammar.modalities.segmentation import torch_unet
from filmgrammar.network.blueprint import Blueprint, InputParams
from filmgrammar.network.build import build_network
from filmgrammar.network.inputs import channels_of
from filmgrammar.params.features import FeaturesParams

MapName = Literal["flow", "segmentation", "saliency"]
MAPS: tuple[MapName, ...] = get_args(MapName)
TIMED_S = 0.3  # calls are repeated for about this long, and the quickest counts


class Cost(NamedTuple):
    million_parameters: float
    gflops: float
    cpu_ms: float  # on one thread, by torch in 32 bits for every model


class _UsedWeights(TorchFunctionMode):
    """Notes the size of each parameter that takes part in an operation."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes: dict[int, int] = {}

    def __torch_function__(self, call: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        for given in (*args, *(kwargs or {}).values()):
            if isinstance(given, nn.Parameter):
                self.sizes[id(given)] = given.numel()
        return call(*args, **(kwargs or {}))


def cost_of(work: Callable[[], object]) -> Cost:
    """Every weight that `work` uses is counted, whoever holds it and whether or not it learns."""
    with torch.no_grad(), _plainly():
        work()  # builds whatever is built on first use
        # The counter does not see inside the CPU's fused attention.
        counter = FlopCounterMode(display=False)
        with sdpa_kernel(SDPBackend.MATH), counter, _UsedWeights() as weights:
            work()
        times_s: list[float] = []
        while sum(times_s) < TIMED_S:
            start = time.process_time()
            work()
            times_s.append(time.process_time() - start)
    millions = sum(weights.sizes.values()) / 1e6
    return Cost(millions, counter.get_total_flops() / 1e9, min(times_s) * 1e3)


def model_cost(blueprint: Blueprint, encoded: float | None = None) -> Cost:
    """Of the network, and of the Scale Branch's frozen encoder if it has that branch.

    `encoded` is how many frames of a shot that encoder looks at. None: as many as it may.
    """
    network = build_network(blueprint).eval()
    inputs = {name: _made_up(name, blueprint) for name in blueprint.reads}
    own = cost_of(lambda: network(inputs))
    if "features" not in inputs:
        return own
    params = blueprint.inputs.features
    frame, count = (
        _encoder_cost(params, blueprint.inputs.frames.long_side),
        encoded or params.frames,
    )
    return Cost(
        own.million_parameters + frame.million_parameters,
        own.gflops + count * frame.gflops,
        own.cpu_ms + count * frame.cpu_ms,
    )


@cache
def _encoder_cost(params: FeaturesParams, long_side: int) -> Cost:
    encoder = torch_encoder(params).cpu()
    picture = torch.from_numpy(FeatureEncoder(params).prepared(_pictures(1, long_side)[0]))
    return cost_of(lambda: encoder(picture[None]))


def map_cost(name: MapName, inputs: InputParams) -> Cost:
    """Of making one shot's maps."""
    params = getattr(inputs, name)
    pictures = _pictures(params.frames, params.long_side)
    if name == "flow":
        estimate = load_flow(params)
        return cost_of(lambda: estimate(pictures, pictures))
    network = (torch_unet(params) if name == "segmentation" else torch_r3net(params)).cpu()
    batch = torch.from_numpy(network_input(pictures))
    return cost_of(lambda: network(batch))


def _made_up(name: str, blueprint: Blueprint) -> Tensor:
    inputs, model = blueprint.inputs, blueprint.model
    if name == "features":
        return torch.rand(1, inputs.features.frames, feature_size(inputs.features))
    if name == "camera":
        return torch.rand(1, len(MEASURES))
    size = inputs.frames.segments, model.input_height, model.input_width
    return torch.rand(1, channels_of(name), *size)


def _pictures(count: int, long_side: int) -> np.ndarray:
    size = count, round(long_side * 9 / 16), long_side, 3
    return np.random.default_rng(0).integers(256, size=size, dtype=np.uint8)


@contextmanager
def _plainly() -> Iterator[None]:
    """One thread, and no output read from the disk in place of being worked out."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    FrozenStages.remember = False
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        FrozenStages.remember = True
