"""The framing network as it is exported: its blocks multiply in 8 bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from filmgrammar.modalities.dinov2 import in_eight_bits
from filmgrammar.modalities.encoders import FramingNetwork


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
    levels: Tensor
    step: Tensor

    def __init__(self, name: str, rounded: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        for part in ("levels", "step", "bias"):
            self.register_buffer(part, torch.from_numpy(rounded[f"{name}.{part}"]))

    def forward(self, tokens: Tensor) -> Tensor:
        return EightBitProduct.apply(tokens, self.levels, self.step, self.bias)


class EightBitFraming(FramingNetwork):
    """It is given its position embedding, since ONNX can't resize that as timm does."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        super().__init__(weights)
        self.encoder.patch_embed.strict_img_size = False
        rounded = in_eight_bits(weights)
        for name, layer in list(self.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.encoder.set_submodule(name, EightBitLinear(f"encoder.{name}", rounded))

    def forward(self, grey: Tensor, positions: Tensor) -> Tensor:  # type: ignore[override]
        def placed(patches: Tensor) -> Tensor:
            first = self.encoder.get_parameter("cls_token")
            return torch.cat([first, patches.flatten(1, 2)], dim=1) + positions

        self.encoder._pos_embed = placed  # type: ignore[method-assign, assignment]
        return super().forward(grey)
