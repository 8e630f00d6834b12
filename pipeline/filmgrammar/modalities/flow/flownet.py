"""A compact FlowNet2: stacked encoder-decoders, the second picture warped between them.

As in FlowNet2 (Ilg et al., 2017), a correlation network finds large movements, a second
network refines them, and a third looks after small displacements. Here they work at an eighth
and a quarter of the size, and each corrects a computed estimate instead of learning one whole.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.modalities.flow.matching import (
    brightness_equations,
    cost_volume,
    expected_offset,
    lucas_kanade,
    warp,
    window_mean,
)
from filmgrammar.modalities.tensors import resized

CELL = 4  # pixels to a side of the cells that flow is found for
STRIDE = 8  # pictures' sides are multiples of it
DAMPING = 1e-4


def conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    """With stride 2 the kernel is 4, which keeps a cell centred on the pixels under it."""
    layer = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2)
    nn.init.kaiming_normal_(layer.weight, a=0.5)
    return nn.Sequential(layer, nn.LeakyReLU(0.1, inplace=True))


def run_layers(layers: nn.Module, *inputs: Tensor) -> Tensor:
    """Training runs convolutions in 16 bits for speed; flow itself always keeps 32."""
    joined = torch.cat([part.permute(0, 2, 3, 1) for part in inputs], 3).permute(0, 3, 1, 2)
    with torch.autocast(joined.device.type, torch.bfloat16, enabled=layers.training):
        return layers(joined).float()


def squashed(flow: Tensor, unit: float) -> Tensor:
    """Flow as a network's input: small differences show, and large ones do not swamp."""
    return flow / (flow.abs() + unit)


class EncoderDecoder(nn.Module):
    def __init__(self, inputs: int, widths: list[int], outputs: int) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.enter = nn.Sequential(conv(inputs, widths[0], 1), conv(widths[0], widths[0]))
        self.down = nn.ModuleList(
            nn.Sequential(conv(fine, coarse, stride=2), conv(coarse, coarse))
            for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in steps[::-1])
        self.up = nn.ModuleList(conv(fine, fine) for fine, _ in steps[::-1])
        self.leave = nn.Conv2d(widths[0], outputs, 1)
        for weight in self.leave.parameters():
            nn.init.zeros_(weight)

    def forward(self, maps: Tensor) -> Tensor:
        skips = [self.enter(maps)]
        for down in self.down:
            skips.append(down(skips[-1]))
        maps = skips.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            skip = skips.pop()
            maps = up(skip + F.interpolate(narrow(maps), skip.shape[-2:], mode="nearest"))
        return self.leave(maps)


class Neighbours:
    """The flows that a cell may take over: its own, means about it, and those beside it.

    Choosing among them fills in flat and hidden places, and keeps edges sharp.
    """

    WINDOWS = (3, 7, 15)
    COUNT = 1 + len(WINDOWS) + 4

    def __init__(self, flow: Tensor, trust: Tensor) -> None:
        weighted = torch.cat([flow * trust, trust], 1)
        means = [window_mean(weighted, side) for side in self.WINDOWS]
        wide = F.pad(flow, (2, 2, 2, 2), mode="replicate")
        beside = (
            wide[..., 2:-2, :-4],
            wide[..., 2:-2, 4:],
            wide[..., :-4, 2:-2],
            wide[..., 4:, 2:-2],
        )
        self.flows = torch.stack([flow, *(m[:, :2] / m[:, 2:] for m in means), *beside], 1)

    def blend(self, logits: Tensor) -> Tensor:
        return (logits.softmax(1)[:, :, None] * self.flows).sum(1)


def trust_of(logits: Tensor) -> Tensor:
    return (2 * logits).sigmoid() + 1e-4


def relief(flow: Tensor) -> list[Tensor]:
    """How a cell's flow differs from that around it."""
    return [squashed(flow - window_mean(flow, side), unit) for side, unit in ((3, 0.3), (9, 1))]


class FlowNetC(nn.Module):
    """Large movements, from a wide cost volume at an eighth of the size."""

    RADIUS = 4

    def __init__(self, features: int, widths: list[int]) -> None:
        super().__init__()
        self.offsets = (2 * self.RADIUS + 1) ** 2
        self.outputs = [self.offsets, 2, 1, Neighbours.COUNT]
        self.layers = EncoderDecoder(self.offsets + features, widths, sum(self.outputs))

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        costs = cost_volume(F.normalize(first), F.normalize(second), self.RADIUS)
        found = run_layers(self.layers, 2 * costs, first)
        votes, residual, trust, choice = found.split(self.outputs, 1)
        agreed = F.avg_pool2d(costs, 3, 1, 1, count_include_pad=False)
        flow = (expected_offset(20 * agreed + 2 * votes, self.RADIUS) + residual / 4) * STRIDE
        return Neighbours(flow, trust_of(trust)).blend(choice)


class FlowNetS(nn.Module):
    """Refinement, from a narrow cost volume of warped features at a quarter of the size."""

    RADIUS = 2

    def __init__(self, features: int, widths: list[int]) -> None:
        super().__init__()
        self.outputs = [2, 1, 1, Neighbours.COUNT]
        inputs = (2 * self.RADIUS + 1) ** 2 + features + 7
        self.layers = EncoderDecoder(inputs, widths, sum(self.outputs))

    def forward(self, first: Tensor, second: Tensor, flow: Tensor) -> Tensor:
        warped, inside = warp(second, flow / CELL)
        costs = cost_volume(F.normalize(first), F.normalize(warped), self.RADIUS)
        step = expected_offset(15 * costs, self.RADIUS)
        found = run_layers(self.layers, 2 * costs, first, step, inside, *relief(flow))
        residual, share, trust, choice = found.split(self.outputs, 1)
        flow = flow + residual + share.sigmoid() * step * CELL
        return Neighbours(flow, trust_of(trust)).blend(choice)


class FlowNetSD(nn.Module):
    """Small displacements: Lucas-Kanade steps on the full-size pictures, with learnt weights."""

    WINDOWS = (1, 3, 7, 15)

    def __init__(self, features: int, widths: list[int]) -> None:
        super().__init__()
        self.outputs = [2, 1, 1, len(self.WINDOWS), Neighbours.COUNT]
        self.layers = EncoderDecoder(features + 13, widths, sum(self.outputs))

    def forward(self, first: Tensor, second: Tensor, features: Tensor, flow: Tensor) -> Tensor:
        equations = brightness_equations(first, second, resized(flow, first.shape[-2:]), CELL)
        own, near = (lucas_kanade(e, DAMPING) for e in (equations, window_mean(equations, 3)))
        levels = (equations[:, [0, 2, 5]] + DAMPING / 10).log() / 3 + 2
        clues = [squashed(own, 0.5), squashed(near, 0.3), squashed(flow, 0.5), *relief(flow)]
        equations = equations / (1 + equations[:, 5:] * 100)
        found = run_layers(self.layers, features, levels, *clues)
        residual, weight, trust, window, choice = found.split(self.outputs, 1)
        weighted = equations[:, :5] * trust_of(weight)
        steps = [lucas_kanade(window_mean(weighted, side), DAMPING / 4) for side in self.WINDOWS]
        step = (window.softmax(1)[:, :, None] * torch.stack(steps, 1)).sum(1)
        return Neighbours(flow + step + residual / 8, trust_of(trust)).blend(choice)


class FlowNet2(nn.Module):
    def __init__(self, width: int = 16, passes: int = 2) -> None:
        """`passes` is how often the small-displacement network runs."""
        super().__init__()
        self.passes = passes
        self.quarter = nn.Sequential(
            conv(3, width, 4, 2), conv(width, 2 * width, 4, 2), nn.Conv2d(2 * width, width, 3, 1, 1)
        )
        self.eighth = nn.Sequential(
            conv(width, 2 * width, 4, 2), nn.Conv2d(2 * width, 2 * width, 3, 1, 1)
        )
        self.large = FlowNetC(2 * width, [4 * width, 4 * width, 6 * width])
        self.refine = FlowNetS(width, [2 * width, 3 * width, 4 * width])
        self.small = FlowNetSD(width, [width, 2 * width, 3 * width])

    def forward(self, first: Tensor, second: Tensor) -> list[Tensor]:
        """Each network's flow, at its own size but in the pictures' pixels; the best one last."""
        pair = torch.stack([first, second])
        pair = pair - pair.mean((3, 4), keepdim=True)
        pair = pair / (pair.square().mean((0, 2, 3, 4), keepdim=True).sqrt() + 0.02)
        pictures = pair.flatten(0, 1)
        quarter = run_layers(self.quarter, pictures)
        eighth = run_layers(self.eighth, quarter)
        red, green, blue = pictures.split(1, 1)
        greys, quarters = (0.3 * red + 0.55 * green + 0.15 * blue).chunk(2), quarter.chunk(2)
        flows = [self.large(*eighth.chunk(2))]
        # Detached, or a network would learn to offset the next one's error instead of its own.
        flows.append(self.refine(*quarters, resized(flows[-1].detach(), quarter.shape[-2:])))
        for _ in range(self.passes):
            flows.append(self.small(*greys, quarters[0], flows[-1].detach()))
        return flows
