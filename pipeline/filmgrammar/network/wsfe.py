"""The Weak Semantic Feature Extraction backbone: a shallow stack of 3D blocks."""

from collections.abc import Callable

from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool3d, max_pool3d, relu

GROWTH = (2, 4, 4, 8, 8)  # each block's channels, in multiples of the LMF's
GRID = (2, 2, 2)  # at the paper's width and depth, this makes its 2048-vector

Layer = Callable[[int, int], nn.Module]  # from its channels before and after


class Residual(nn.Module):
    def __init__(self, convolution: Layer, before: int, after: int) -> None:
        super().__init__()
        self.body = nn.Sequential(convolution(before, after), nn.ReLU(), convolution(after, after))
        self.shortcut = nn.Conv3d(before, after, 1)

    def forward(self, clip: Tensor) -> Tensor:
        return self.body(clip) + self.shortcut(clip)


class WSFE(nn.Module):
    def __init__(self, block: Layer, *, channels: int, depth: int) -> None:
        super().__init__()
        widths = [channels * factor for factor in (1, *GROWTH[:depth])]
        self.blocks = nn.ModuleList(map(block, widths[:-1], widths[1:]))
        self.width = widths[-1] * GRID[0] * GRID[1] * GRID[2]

    def forward(self, clip: Tensor) -> Tensor:
        for index, block in enumerate(self.blocks):
            if index:  # as in C3D, the first pooling leaves time alone
                window = [2 if side >= 4 else 1 for side in clip.shape[2:]]
                clip = max_pool3d(clip, [1 if index == 1 else window[0], *window[1:]])
            clip = relu(block(clip))
        return adaptive_avg_pool3d(clip, GRID).flatten(1)
