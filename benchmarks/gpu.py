"""Our training step against a plain fp32 PyTorch loop, over the same paper-size model.

    python benchmarks/gpu.py [--task scale] [--steps 50] [--tiny]

Both sides start from a made-up batch in pinned memory, so no loader is timed.

- Plain: PyTorch's defaults. Its clips are float32 and augmented already, and for scale it runs the
  frozen ResNet50 on the middle frame. That ResNet50 is only timed, so its weights are random.
- Ours: the `Step` that the train stage runs, with `train.compile`.

Then the trained network answers on the GPU and on the CPU. The exit status is 1 if the two
disagree, or if ours is not twice as fast. `--tiny` tries the script out, on a CPU if need be.
"""

import argparse
import sys
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import timm
import torch
from torch import Tensor

from filmgrammar.classes import TASKS, Task
from filmgrammar.device import best_device
from filmgrammar.experiments.sizes import changed, read_overrides
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.build import build_network
from filmgrammar.network.inputs import channels_of
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.study.params import Params
from filmgrammar.training.crew import launched
from filmgrammar.training.loader import Packed, unpacked
from filmgrammar.training.predict import logits_of
from filmgrammar.training.step import Step, loss_of, optimizer_of

TARGET = 2.0
TOLERANCE = 0.01  # of the largest logit: a GPU's convolutions keep 10 bits of each factor
COMPARED_SHOTS = 16
TINY = {
    "frames.segments": 2,
    "model.input_height": 16,
    "model.input_width": 24,
    "model.width": 4,
    "model.hidden": 16,
    "train.batch_size": 4,
}


@dataclass(frozen=True)
class Result:
    plain: float  # shots a second
    ours: float
    gap: float  # between the two devices' logits, as a share of the largest
    same_class: float

    @property
    def agrees(self) -> bool:
        return self.gap <= TOLERANCE


def paper_params(*, tiny: bool) -> Params:
    paper = read_overrides(Path(__file__).parents[1] / "params.paper.txt")
    return changed(Params(), paper | {"train.compile": True} | (TINY if tiny else {}))


def made_up_batch(blueprint: Blueprint, size: int) -> Packed:
    model, inputs = blueprint.model, {}
    clip = size, blueprint.inputs.frames.segments, model.input_height, model.input_width
    for name in sorted(blueprint.reads):
        if name == "features":
            features = blueprint.inputs.features
            inputs[name] = torch.rand(size, features.frames, ScaleBranch(features).width).half()
        else:  # each shot has its own brightness or speed, so that their answers differ
            values = torch.rand(*clip, channels_of(name)) * torch.rand(size, 1, 1, 1, 1)
            inputs[name] = values.half() if name == "flow" else (values * 255).byte()
    target = torch.randint(len(blueprint.classes), [size])
    rest = target, torch.rand(size, 2) < 0.5, torch.arange(size)
    return Packed({name: pinned(values) for name, values in inputs.items()}, *map(pinned, rest))


def pinned(values: Tensor) -> Tensor:
    return values.pin_memory() if best_device().type == "cuda" else values


def plain_step(network: Network, batch: Packed, params: Params) -> Callable[[], object]:
    device, clips = best_device(), unpacked(batch.inputs)
    resnet = None
    if clips.pop("features", None) is not None:
        resnet = timm.create_model("resnet50", features_only=True, out_indices=(1, 2, 3, 4))
        resnet.eval().to(device)
    clips = {name: pinned(clip.contiguous()) for name, clip in clips.items()}
    optimizer = optimizer_of(network.to(device), params.train)
    loss = loss_of(network.blueprint, params.train).to(device)

    def step() -> None:
        inputs = {name: clip.to(device, non_blocking=True) for name, clip in clips.items()}
        if resnet:
            with torch.no_grad():
                levels = resnet(inputs["frame"][:, :, params.frames.segments // 2])
            inputs["features"] = torch.cat([x.mean(dim=(2, 3)) for x in levels], dim=1)[:, None]
        optimizer.zero_grad()
        loss(network(inputs), batch.target.to(device, non_blocking=True)).backward()
        optimizer.step()

    return step


def steps_a_second(step: Callable[[], object], steps: int) -> float:
    """After a fifth as many to warm up, which is when kernels are chosen and compiled."""
    marks = []
    for count in (-(-steps // 5), steps):
        for _ in range(count):
            step()
        if best_device().type == "cuda":
            torch.cuda.synchronize()
        marks.append(time.perf_counter())
    return steps / (marks[1] - marks[0])


def compare(params: Params, task: Task, steps: int) -> Result:
    torch.manual_seed(0)
    size, network = params.train.batch_size, build_network(params.blueprint(task))
    batch = made_up_batch(network.blueprint, size)
    torch.backends.cudnn.benchmark = False  # PyTorch's default, which an earlier Step has changed
    plain = steps_a_second(plain_step(deepcopy(network), batch, params), steps)
    step = Step(network, params.train, launched(params.train))
    ours = steps_a_second(lambda: step(batch), steps)

    unseen = [made_up_batch(network.blueprint, COMPARED_SHOTS)]
    there, here = logits_of(network, unseen), logits_of(network.cpu(), unseen)
    gap = (there - here).abs().max() / here.abs().max()
    same = (there.argmax(dim=1) == here.argmax(dim=1)).float().mean()
    return Result(size * plain, size * ours, gap.item(), same.item())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=TASKS, action="append")
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--tiny", action="store_true")
    options, on_gpu = parser.parse_args(), best_device().type == "cuda"
    if not on_gpu and not options.tiny:
        sys.exit("There is no GPU here. `--tiny` tries the script out on the CPU.")
    print(f"{torch.cuda.get_device_name() if on_gpu else 'CPU'}, torch {torch.__version__}")
    print("task | plain, shots/s | ours, shots/s | ratio | gap to the CPU | same class")
    passed = True
    for task in options.task or TASKS:
        found = compare(paper_params(tiny=options.tiny), task, options.steps)
        ratio = found.ours / found.plain
        print(
            f"{task} | {found.plain:.0f} | {found.ours:.0f} | {ratio:.2f} | {found.gap:.1e} | "
            f"{found.same_class:.0%}"
        )
        passed &= found.agrees and (options.tiny or ratio >= TARGET)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
