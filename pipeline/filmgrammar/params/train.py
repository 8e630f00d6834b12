"""The `train` section."""

from typing import Literal

from pydantic import Field, PositiveInt

from filmgrammar.classes import TASKS, Task
from filmgrammar.params.section import Section

Loss = Literal["cross_entropy", "focal"]


class Losses(Section):
    scale: Loss = "cross_entropy"
    movement: Loss = "focal"


class TrainParams(Section):
    tasks: tuple[Task, ...] = Field(default=TASKS, min_length=1)
    init: str | None = None  # shipped, a folder of models, or a checkpoint for the backbone
    seed: int = Field(default=0, ge=0, lt=2**32)
    epochs: int = Field(default=24, ge=1, le=10_000)
    # The validation shots that it takes to choose the best epoch. With fewer, the last is kept.
    choose_from: int = Field(default=100, ge=0)
    batch_size: int = Field(default=16, ge=1, le=4096)
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = Field(default=0.002, gt=0, le=10)
    weight_decay: float = Field(default=0.05, ge=0, le=1)
    milestones: tuple[PositiveInt, ...] = ()  # epochs that divide the rate by 10; none: a cosine
    random_frames: bool = True  # false: each segment gives its middle frame, as in evaluation
    loss: Losses = Losses()
    static_alpha: float = Field(default=0.3, gt=0, lt=1)
    focal_gamma: float = Field(default=2.0, ge=0, le=10)
    refit: bool = True  # after cross-validation, train once more with no film kept for testing
    devices: int = Field(default=1, ge=1, le=64)  # GPUs on each machine, or else processes
    nodes: int = Field(default=1, ge=1, le=1024)  # machines
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto"  # mixed on a GPU
    compile: bool = False
