"""R3Net (Deng et al., 2018) on any timm encoder, with narrow layers."""

from typing import cast

import timm
from timm.models import FeatureInfo
from torch import Tensor, nn

from filmgrammar.modalities.tensors import resized

LOW_LEVEL_STRIDES = (4, 8)
HIGH_LEVEL_STRIDES = (16, 32)
ADVICE = (
    "It must be filmgrammar's R3Net; name its encoder, width and refinements under"
    " saliency.architecture."
)


def conv(inputs: int, outputs: int, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, 1, kernel // 2 * dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Integration(nn.Module):
    """Two levels of the encoder, reduced and joined at the size of the finer one."""

    def __init__(self, channels: list[int], width: int) -> None:
        super().__init__()
        self.fine, self.coarse = (conv(count, width, 1) for count in channels)
        self.join = conv(width, width)

    def forward(self, fine: Tensor, coarse: Tensor) -> Tensor:
        return self.join(self.fine(fine) + resized(self.coarse(coarse), fine.shape[-2:]))


class Context(nn.Module):
    """Lets each place compare itself with the whole picture: what stands out is relative."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.near, self.far = conv(width, width, dilation=2), conv(width, width, dilation=3)
        self.whole = nn.Conv2d(width, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        features = features + self.near(features + self.whole(features.mean((2, 3), True)))
        return features + self.far(features)


class ResidualRefinementBlock(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lift = nn.Conv2d(1, width, 1)
        self.residual = nn.Sequential(conv(width, width), nn.Conv2d(width, 1, 3, padding=1))

    def forward(self, logits: Tensor, features: Tensor) -> Tensor:
        return logits + self.residual(features + self.lift(logits.tanh()))


class R3Net(nn.Module):
    """A first map from high-level features, then refined by low and high ones in turn."""

    def __init__(self, encoder: str, width: int, refinements: int, pretrained: bool = False):
        super().__init__()
        self.encoder = timm.create_model(encoder, pretrained=pretrained, features_only=True)
        features = cast(FeatureInfo, self.encoder.feature_info)
        strides = features.reduction()
        self.levels = [strides.index(s) for s in LOW_LEVEL_STRIDES + HIGH_LEVEL_STRIDES]
        channels = [features.channels()[level] for level in self.levels]
        self.low = Integration(channels[:2], width)
        self.high = Integration(channels[2:], 4 * width)
        self.context = nn.Sequential(Context(4 * width), conv(4 * width, width, 1))
        self.first = nn.Conv2d(width, 1, 1)
        self.blocks = nn.ModuleList(ResidualRefinementBlock(width) for _ in range(refinements))

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Every map's logits at quarter size, the best one last."""
        pyramid = self.encoder(pictures)
        levels = [pyramid[level] for level in self.levels]
        low = self.low(*levels[:2])
        high = resized(self.context(self.high(*levels[2:])), low.shape[-2:])
        maps = [self.first(high)]
        for turn, block in enumerate(self.blocks):
            maps.append(block(maps[-1], high if turn % 2 else low))
        return maps
