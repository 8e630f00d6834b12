"""The framing network as it is exported: its blocks multiply in 8 bits, by ONNX Runtime's own ops.

The graph rounds the weights itself. That is folded into constants when it is loaded.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from filmgrammar.modalities.encoders import FramingNetwork

LEVELS = 63  # of a weight, each way: with 127, x86 processors that lack VNNI overflow


class EightBitProduct(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, tokens: Tensor, levels: Tensor, step: Tensor, bias: Tensor) -> Tensor:
        return tokens @ (levels * step) + bias

    @staticmethod
    def symbolic(graph: Any, tokens: Any, levels: Any, step: Any, bias: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", tokens, levels, step, zero, bias)
        return product.setType(tokens.type().with_sizes([1, None, *bias.type().sizes()]))


class EightBitLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, tokens: Tensor) -> Tensor:
        step = self.weight.abs().amax(dim=1) / LEVELS + 1e-12
        levels = (self.weight / step[:, None]).round().to(torch.int8).T
        return EightBitProduct.apply(tokens, levels, step, self.bias)


class EightBitFraming(FramingNetwork):
    """It is given its position embedding, since ONNX can't resize that as timm does."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        super().__init__(weights)
        self.encoder.patch_embed.strict_img_size = False
        for name, layer in list(self.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.encoder.set_submodule(name, EightBitLinear(layer))

    def forward(self, grey: Tensor, positions: Tensor) -> Tensor:  # type: ignore[override]
        def placed(patches: Tensor) -> Tensor:
            return torch.cat([self.encoder.cls_token, patches.flatten(1, 2)], dim=1) + positions

        self.encoder._pos_embed = placed  # type: ignore[method-assign, assignment]
        return super().forward(grey)
