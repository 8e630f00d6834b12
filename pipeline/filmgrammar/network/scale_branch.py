"""The paper's Scale Branch: what a frozen encoder saw in a few frames of the shot."""

from torch import Tensor, nn

from filmgrammar.modalities.features import feature_size
from filmgrammar.params.features import FeaturesParams


class ScaleBranch(nn.Module):
    def __init__(self, params: FeaturesParams) -> None:
        super().__init__()
        self.width = feature_size(params)
        self.norm = nn.LayerNorm(self.width)

    def forward(self, features: Tensor) -> Tensor:
        """(B, frames, feature_size) to (B, width)."""
        return self.norm(features.float()).mean(1)
