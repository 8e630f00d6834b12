"""The paper's Scale Branch: what a frozen encoder saw in a few frames of the shot."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from filmgrammar.modalities.dinov2 import POOLED
from filmgrammar.modalities.features import feature_size
from filmgrammar.params.features import FeaturesParams

DETAIL = 0.03  # how loud the pooled tokens are beside the first guess: few shots overfit them
FLOOR = 0.003  # of a probability, so that no class is ruled out


class ScaleBranch(nn.Module):
    """The mean over the frames, at a size that the head learns well from. It has no weights."""

    def __init__(self, params: FeaturesParams) -> None:
        super().__init__()
        self.width = feature_size(params)
        self.has_guess = params.encoder == "dinov2"

    def forward(self, features: Tensor) -> Tensor:
        """(B, frames, feature_size) to (B, width)."""
        mean = features.float().mean(dim=1)
        if not self.has_guess:
            return F.layer_norm(mean, (self.width,))
        guess = (mean[:, POOLED:] + FLOOR).log()
        return torch.cat([DETAIL * mean[:, :POOLED], guess - guess.mean(1, keepdim=True)], dim=1)
