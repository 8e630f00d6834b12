"""Flow from any model of ptlflow."""

import difflib
from pathlib import Path

import numpy as np
import ptlflow
import torch
from torch import Tensor
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.errors import InputError
from filmgrammar.modalities.checkpoint import first_line
from filmgrammar.modalities.tensors import as_tensor

# The RAFT family's correlation pyramid needs two cells at 1/64 of the size, or gives NaN.
SMALLEST_SIDE = 128


class PtlFlow:
    def __init__(self, name: str, checkpoint: str | None) -> None:
        known = ["shipped", "dis", *ptlflow.get_model_names()]
        if name not in known:
            near = ", ".join(difflib.get_close_matches(name.lower(), known)) or "flownet2"
            raise InputError(
                f'flow.model: unknown model "{name}". Use shipped, dis, or a name from'
                f" ptlflow.get_model_names(). Did you mean {near}?"
            )
        published = getattr(ptlflow.get_model_reference(name), "pretrained_checkpoints", {})
        advice = f"Give the path of a ptlflow checkpoint of {name}"
        advice += f", or a name to download: {', '.join(published)}." if published else "."
        if checkpoint is None:
            raise InputError(f"flow.checkpoint: {name} needs trained weights. {advice}")
        path = Path(checkpoint).expanduser()
        if checkpoint not in published and not path.is_file():
            raise InputError(f"flow.checkpoint: {checkpoint}: no such checkpoint. {advice}")
        try:
            self.model = ptlflow.get_model(name, str(path))
        except Exception as error:  # a download, a pickle or a model's own code can raise anything
            cause = first_line(error)
            if checkpoint in published and not path.is_file():
                raise InputError(
                    f'flow.checkpoint: "{checkpoint}" of {name} could not be had ({cause}).'
                    f" Download {published[checkpoint]} and give its path."
                ) from error
            raise InputError(
                f"flow.checkpoint: {checkpoint}: does not load into {name} ({cause}). {advice}"
            ) from error
        self.name = name
        self.model.eval().to(best_device())

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """One pair at a time: some of these models normalise over the batch."""
        flow = np.empty((*first.shape[:3], 2), np.float32)
        with torch.no_grad():
            for index, pair in enumerate(zip(first, second, strict=True)):
                flow[index] = self._flow(np.stack(pair)).cpu().numpy()
        if not np.isfinite(flow).all():
            raise InputError(
                f"flow.model: {self.name} gave flow that is not a number."
                " Raise flow.long_side, or check flow.checkpoint."
            )
        return flow

    def _flow(self, pair: np.ndarray) -> Tensor:
        height, width = pair.shape[1:3]
        margins = (0, max(0, SMALLEST_SIDE - width), 0, max(0, SMALLEST_SIDE - height))
        bgr = F.pad(as_tensor(pair[..., ::-1], best_device()), margins, "replicate").contiguous()
        return self.model({"images": bgr[None]})["flows"][0, 0, :, :height, :width].permute(1, 2, 0)
