"""Other people's frozen weights: fetched once from huggingface.co, then read from its cache."""

from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from filmgrammar.errors import InputError
from filmgrammar.progress import say

FILE = "model.safetensors"


@dataclass(frozen=True)
class Pretrained:
    repository: str
    revision: str  # a commit, so that a new upload cannot change anyone's results
    megabytes: int


DINOV2 = Pretrained(
    "timm/vit_small_patch14_dinov2.lvd142m", "4610ca143709d58a633b6397a74412c2c3842454", 88
)
RESNET50 = Pretrained("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", 102)


def fetch(model: Pretrained) -> Path:
    """The weight file. Only the first call on a machine uses the network."""
    cached = huggingface_hub.try_to_load_from_cache(model.repository, FILE, revision=model.revision)
    if isinstance(cached, str):
        return Path(cached)
    say(f"downloading {model.repository} ({model.megabytes} MB) from huggingface.co, once")
    try:
        return Path(
            huggingface_hub.hf_hub_download(model.repository, FILE, revision=model.revision)
        )
    except Exception as error:  # the hub lets its HTTP library's own errors through
        raise InputError(
            f"{model.repository}: could not be downloaded ({error}).\n"
            "Connect to the internet and try again. For a machine that is offline, run\n"
            f"  hf download {model.repository} {FILE} --revision {model.revision}\n"
            f"on another, and copy its cache to {huggingface_hub.constants.HF_HUB_CACHE}."
        ) from error


def read_pretrained(model: Pretrained) -> dict[str, np.ndarray]:
    path = fetch(model)
    try:
        return load_file(path)
    except SafetensorError as error:
        raise InputError(
            f"{path.resolve()}: this copy of {model.repository} is damaged ({error}).\n"
            "Delete it, and it will be downloaded again."
        ) from error
