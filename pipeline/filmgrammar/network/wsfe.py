"""The Weak Semantic Feature Extraction backbone: a shallow stack of 3D blocks."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool3d, max_pool3d, relu

GROWTH = (2, 4, 4, 8, 8)  # each block's channels, in multiples of the LMF's
GRID = (2, 2, 2)  # at the paper's width and depth, this makes its 2048-vector


def full_convolution(before: int, after: int) -> nn.Module:
    return nn.Sequential(nn.Conv3d(before, after, 3, padding=1, bias=False), nn.BatchNorm3d(after))


def factored_convolution(before: int, after: int) -> nn.Module:
    """Space, then time, with as many parameters as the full one."""
    middle = 27 * before * after // (9 * before + 3 * after)
    return nn.Sequential(
        nn.Conv3d(before, middle, (1, 3, 3), padding=(0, 1, 1), bias=False),
        nn.BatchNorm3d(middle),
        nn.ReLU(),
        nn.Conv3d(middle, after, (3, 1, 1), padding=(1, 0, 0), bias=False),
        nn.BatchNorm3d(after),
    )


class Residual(nn.Module):
    def __init__(
        self, convolution: Callable[[int, int], nn.Module], before: int, after: int
    ) -> None:
        super().__init__()
        self.body = nn.Sequential(convolution(before, after), nn.ReLU(), convolution(after, after))
        self.shortcut = nn.Conv3d(before, after, 1)

    def forward(self, clip: Tensor) -> Tensor:
        return self.body(clip) + self.shortcut(clip)


BLOCKS: dict[str, Callable[[int, int], nn.Module]] = {
    "c3d": full_convolution,
    "r3d": partial(Residual, full_convolution),
    "r2plus1d": partial(Residual, factored_convolution),
}


class WSFE(nn.Module):
    def __init__(self, *, backbone: str, depth: int, channels: int) -> None:
        super().__init__()
        widths = [channels * factor for factor in (1, *GROWTH[:depth])]
        self.blocks = nn.ModuleList(map(BLOCKS[backbone], widths[:-1], widths[1:]))
        self.width = widths[-1] * GRID[0] * GRID[1] * GRID[2]

    def forward(self, clip: Tensor) -> Tensor:
        for index, block in enumerate(self.blocks):
            if index:  # as in C3D, the first pooling leaves time alone
                window = [2 if side >= 4 else 1 for side in clip.shape[2:]]
                clip = max_pool3d(clip, [1 if index == 1 else window[0], *window[1:]])
            clip = relu(block(clip))
        return adaptive_avg_pool3d(clip, GRID).flatten(1)
