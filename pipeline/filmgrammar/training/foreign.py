"""Taking what fits from a checkpoint that was made elsewhere, such as on Kinetics.

Its stem and head are for other inputs and classes, and its layers may have any names.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from pathlib import Path

from torch import Tensor, nn

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.modalities.checkpoint import read_state

State = Mapping[str, Tensor]
Pairs = dict[str, str]  # our layer's name to theirs
Layers = dict[str, dict[str, Tensor]]

MOST_LISTED = 12


def read_foreign(path: Path, task: Task) -> State | None:
    """None for a model of our own."""
    state, card = read_state(path, task)
    if card:
        return None
    if path.suffix.lower() != ".safetensors":
        return state
    # That format forgets the layers' order. Their numbers are the best guess at it.
    return dict(sorted(state.items(), key=lambda item: re.sub(r"\d+", _padded, item[0])))


def pour(state: State, receiver: nn.Module, path: Path) -> str:
    """Pair layers of one shape by name, or by order if that loads more. Return a report."""
    ours, theirs = _layers(receiver.state_dict()), _layers(state)

    def size(pairs: Pairs) -> int:
        return sum(ours[name]["weight"].numel() for name in pairs)

    found = {"name": _by_name(ours, theirs), "order and shape": _by_order(ours, theirs)}
    how, pairs = max(found.items(), key=lambda way: size(way[1]))
    if not any(_is_kernel(ours[name]) for name in pairs):
        raise InputError(
            f"train.init: no layer of {path} fits the backbone. Its kernels are "
            f"{_kernels(theirs)}, and the backbone's are {_kernels(ours)}. Set model.backbone and "
            "model.width to match (the usual C3D has width 64)."
        )
    taken = {}
    for name, source in pairs.items():
        for kind, tensor in ours[name].items():
            if (value := theirs[source].get(kind)) is not None and value.shape == tensor.shape:
                if not value.isfinite().all():
                    raise InputError(f"train.init: {path}: {source}.{kind} is not finite.")
                taken[f"{name}.{kind}"] = value
    receiver.load_state_dict(taken, strict=False)
    unused = [name for name in theirs if name not in pairs.values()]
    unused += [
        f"{source}.{kind}"
        for name, source in pairs.items()
        for kind in theirs[source]
        if f"{name}.{kind}" not in taken
    ]
    return (
        f"  loaded by {how}, {size(pairs) / size(dict.fromkeys(ours, '')):.0%} of the backbone: "
        f"{_listed(f'{source} as {name}' for name, source in pairs.items())}\n"
        f"  new in the backbone: {_listed(name for name in ours if name not in pairs)}\n"
        f"  not used: {_listed(unused)}"
    )


def _layers(state: State) -> Layers:
    layers: Layers = defaultdict(dict)
    for key, tensor in state.items():
        name, _, kind = key.rpartition(".")
        layers[name][kind] = tensor
    return {name: layer for name, layer in layers.items() if "weight" in layer}


def _by_name(ours: Layers, theirs: Layers) -> Pairs:
    """The names may differ by a prefix on either side, such as `module.backbone.`."""
    by_end = defaultdict(list)
    for name, layer in theirs.items():
        for prefix, end in _cuts(name):
            by_end[end, layer["weight"].shape].append(prefix)
    ways: dict[tuple[str, str], Pairs] = defaultdict(dict)
    for name, layer in ours.items():
        for prefix, end in _cuts(name):
            for theirs_prefix in by_end[end, layer["weight"].shape]:
                ways[prefix, theirs_prefix][name] = theirs_prefix + end
    return max(ways.values(), key=len, default={})


def _by_order(ours: Layers, theirs: Layers) -> Pairs:
    """Runs of kernels with the same shapes, each with the normalisation that follows it."""
    sides = ours, theirs
    kernels = [[name for name in side if _is_kernel(side[name])] for side in sides]
    a, b = ([side[n]["weight"].shape for n in k] for side, k in zip(sides, kernels, strict=True))
    after = [dict(zip(side, list(side)[1:], strict=False)) for side in sides]
    pairs = {}
    for i, j, length in SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks():
        for name, source in zip(kernels[0][i : i + length], kernels[1][j:], strict=False):
            pairs[name] = source
            norm, their_norm = after[0].get(name, name), after[1].get(source, source)
            channels = ours[name]["weight"].shape[:1]
            if ours[norm]["weight"].shape == theirs[their_norm]["weight"].shape == channels:
                pairs[norm] = their_norm
    return pairs


def _is_kernel(layer: Mapping[str, Tensor]) -> bool:
    return layer["weight"].ndim > 2


def _cuts(name: str) -> list[tuple[str, str]]:
    return [(name[: dot.end()], name[dot.end() :]) for dot in re.finditer(r"^|\.", name)]


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(9)


def _kernels(layers: Layers) -> str:
    shapes = (layer["weight"].shape for layer in layers.values() if _is_kernel(layer))
    return _listed(dict.fromkeys("x".join(map(str, shape)) for shape in shapes))


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return (", ".join(names[:MOST_LISTED]) or "none") + more
