"""The flow model that `flow.model` names, behind one signature."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

from filmgrammar.errors import InputError
from filmgrammar.params.flow import FlowParams

Flow = Callable[[np.ndarray, np.ndarray], np.ndarray]


def load_flow(params: FlowParams) -> Flow:
    """Two stacks of uint8 RGB (B,H,W,3) -> float32 (B,H,W,2): x then y, in pixels.

    Each back end is imported only when it is chosen, because torch and ptlflow load slowly.
    """
    if params.model == "shipped":
        from filmgrammar.modalities.flow.shipped import ShippedFlow

        return ShippedFlow(params.checkpoint)
    if params.model == "dis":
        from filmgrammar.modalities.flow.dis import dis_flow

        if params.checkpoint is not None:
            raise InputError("flow.checkpoint: dis has no weights. Set flow.checkpoint to null.")
        return dis_flow
    if not find_spec("ptlflow"):
        raise InputError(
            f"flow.model: {params.model} needs ptlflow. Install filmgrammar again with that extra, "
            'as in: pip install ".[ptlflow]"'
        )
    from filmgrammar.modalities.flow.ptl import PtlFlow

    return PtlFlow(params.model, params.checkpoint)
