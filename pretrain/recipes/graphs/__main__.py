"""out/<name>.safetensors -> out/<name>.onnx: each network's graph, without its weights."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from filmgrammar.classes import TASKS
from filmgrammar.modalities import dinov2
from filmgrammar.modalities.features import feature_size
from filmgrammar.modalities.saliency.estimate import torch_r3net
from filmgrammar.modalities.segmentation import torch_unet
from filmgrammar.network.card import model_file
from filmgrammar.network.checkpoint import load_model
from filmgrammar.params.features import FeaturesParams
from filmgrammar.params.saliency import SaliencyParams
from filmgrammar.params.segmentation import SegmentationParams
from recipes.graphs.eight_bit import EightBitFraming

OUT = Path("out")
OPSET = 17
WRAPPED = "network."


class Answer(nn.Module):
    """A network as it is used: the last of several maps, or a model's probabilities."""

    def __init__(self, network: nn.Module, reads: str | None = None) -> None:
        super().__init__()
        self.network, self.reads = network, reads

    def forward(self, given: Tensor) -> Tensor:
        if self.reads:
            temperature = self.network.get_buffer("temperature")
            return (self.network({self.reads: given}) / temperature).softmax(dim=1)
        found = self.network(given)
        return found[-1] if isinstance(found, list) else found


def export(name: str, network: nn.Module, *examples: tuple[Tensor, list[int]]) -> None:
    """Each example of an input comes with its axes that may vary."""
    axes = {f"input_{number}": varying for number, (_, varying) in enumerate(examples)}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            tuple(example for example, _ in examples),
            file := io.BytesIO(),  # type: ignore[arg-type]
            input_names=[*axes],
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=False,  # which would merge weights, and lose their names
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        weight.name = weight.name.removeprefix(WRAPPED)
        set_external_data(weight, location="bound-on-loading")
        weight.ClearField("raw_data")
    for node in model.graph.node:
        node.input[:] = [given.removeprefix(WRAPPED) for given in node.input]
    (OUT / f"{name}.onnx").write_bytes(model.SerializeToString())


def main() -> None:
    pictures = torch.zeros(2, 3, 64, 96), [0, 2, 3]
    unet = SegmentationParams(checkpoint=str(OUT / "segmentation.safetensors"))
    export("segmentation", Answer(torch_unet(unet)), pictures)
    r3net = SaliencyParams(checkpoint=str(OUT / "saliency.safetensors"))
    export("saliency", Answer(torch_r3net(r3net)), pictures)

    framing = EightBitFraming(dinov2.adapted_weights(OUT / "features.safetensors"))
    grey = torch.zeros(1, 2 * dinov2.PATCH, 3 * dinov2.PATCH)
    export("features", framing, (grey, [1, 2]), (torch.zeros(1, 7, dinov2.WIDTH), [1]))

    for task in TASKS:
        network, _ = load_model(model_file(OUT, task), task)
        (reads,) = network.blueprint.reads
        given = torch.zeros(2, 3, feature_size(FeaturesParams())), [0, 1]
        if reads == "camera":
            given = torch.zeros(2, network.get_parameter("parts.camera.0.weight").shape[1]), [0]
        export(task, Answer(network, reads), given)


if __name__ == "__main__":
    main()
