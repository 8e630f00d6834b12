"""Weight files: safetensors that carry a card saying what they are."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from filmgrammar.errors import InputError
from filmgrammar.files import whole_file

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "weights"

Card = dict[str, Any]


def shipped(name: str) -> Path:
    return SHIPPED / f"{name}.safetensors"


def save_weights(
    path: Path, tensors: Mapping[str, Any], *, kind: str, card: Card, half: bool = False
) -> None:
    """Write arrays or CPU tensors. `half` stores matrices and kernels in 16 bits."""
    arrays = {name: np.asarray(tensor).copy(order="C") for name, tensor in tensors.items()}
    if half:
        arrays = {
            name: a.astype(np.float16) if a.dtype == np.float32 and a.ndim > 1 else a
            for name, a in arrays.items()
        }
    text = json.dumps({**card, "kind": kind, "format_version": FORMAT_VERSION}, sort_keys=True)
    with whole_file(path) as draft:
        draft.write_bytes(save(arrays, metadata={"filmgrammar": text}))


def load_weights(path: Path, *, kind: str) -> tuple[dict[str, np.ndarray], Card]:
    """Read a weight file as arrays. A plain safetensors file gives an empty card."""
    if not path.is_file():
        raise InputError(f"{path}: no such checkpoint. Give the path of a .safetensors file.")
    try:
        with safe_open(path, framework="numpy") as file:
            card = json.loads((file.metadata() or {}).get("filmgrammar", "{}"))
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a readable safetensors checkpoint ({error}).") from error
    if card.get("kind", kind) != kind:
        raise InputError(f"{path}: holds {card['kind']} weights, where {kind} weights are needed.")
    if card.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path}: written by a newer filmgrammar. Upgrade to open it.")
    return arrays, card
