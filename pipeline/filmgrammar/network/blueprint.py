"""All that it takes to rebuild a model and to feed it as it was fed in training."""

from collections.abc import Iterable

from filmgrammar.classes import Task
from filmgrammar.modalities.reads import READS
from filmgrammar.params.features import FeaturesParams
from filmgrammar.params.flow import FlowParams
from filmgrammar.params.frames import FramesParams
from filmgrammar.params.model import ModelParams, TaskParts
from filmgrammar.params.saliency import SaliencyParams
from filmgrammar.params.section import Section
from filmgrammar.params.segmentation import SegmentationParams


class InputParams(Section):
    """The sections that decide what a shot's record holds."""

    frames: FramesParams = FramesParams()
    flow: FlowParams = FlowParams()
    segmentation: SegmentationParams = SegmentationParams()
    saliency: SaliencyParams = SaliencyParams()
    features: FeaturesParams = FeaturesParams()


class Blueprint(Section):
    task: Task
    classes: tuple[str, ...]
    model: ModelParams = ModelParams()
    inputs: InputParams = InputParams()

    @property
    def parts(self) -> TaskParts:
        return self.model.parts(self.task)

    @property
    def reads(self) -> set[str]:
        """The names of the network's inputs."""
        return self.model.reads(self.task)


def needed_modalities(model: ModelParams, tasks: Iterable[Task]) -> set[str]:
    """Those that some model reads, and those that they are worked out from."""
    read = {name for task in tasks for name in model.reads(task)} - {"frame"}
    return read.union(*(READS.get(name, ()) for name in read))
