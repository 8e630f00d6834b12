"""Running the shipped networks on a CPU by ONNX Runtime, which starts and runs faster than torch.

A graph is exported from the torch module by pretrain/, and holds no weights. They are bound by
name when it is loaded, so the safetensors file stays the only copy.
"""

import os
from collections.abc import Mapping
from functools import cache

import numpy as np

from filmgrammar.cores import gpu_in_sight
from filmgrammar.weightfile import SHIPPED

# Its official builds report to Microsoft, from the moment of import, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # for Windows' own tracing


@cache
def has_gpu() -> bool:
    """With one, torch runs the frozen networks. Only a machine with a driver pays for asking."""
    if not gpu_in_sight():
        return False
    from filmgrammar.device import best_device

    return best_device().type == "cuda"


class Graph:
    """Each call takes one core, and several threads may call at once."""

    def __init__(self, name: str, weights: Mapping[str, np.ndarray]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # faults are raised, and need no logging too
        bound = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(
                array if array.dtype == np.int8 else np.require(array, np.float32, "C")
            )
            for name, array in weights.items()
            if not name.endswith("num_batches_tracked")
        }
        options.add_external_initializers([*bound], [*bound.values()])  # the session copies them
        self._session = onnxruntime.InferenceSession(
            SHIPPED / f"{name}.onnx", options, ["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> np.ndarray:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))[0]
