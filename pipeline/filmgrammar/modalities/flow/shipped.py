"""Flow from the compact FlowNet2."""

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.modalities.checkpoint import load_network
from filmgrammar.modalities.flow.flownet import STRIDE, FlowNet2
from filmgrammar.modalities.tensors import as_tensor, in_batches, resized


class ShippedFlow:
    def __init__(self, checkpoint: str | None) -> None:
        advice = "For a ptlflow checkpoint, set flow.model to the name of its model."
        self.network = load_network("flow", checkpoint, FlowNet2, {}, advice)

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        out = np.empty((*first.shape[:3], 2), np.float32)
        return in_batches(self._flow, first, second, out=out)

    def _flow(self, first: np.ndarray, second: np.ndarray) -> Tensor:
        height, width = first.shape[1:3]
        margins = (0, -width % STRIDE, 0, -height % STRIDE)
        pair = [F.pad(as_tensor(p, best_device()), margins, "replicate") for p in (first, second)]
        flow = resized(self.network(*pair)[-1], pair[0].shape[-2:])
        return flow[..., :height, :width].permute(0, 2, 3, 1)
