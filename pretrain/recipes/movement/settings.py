"""params/movement.yaml, and where the recipe keeps its work."""

from pathlib import Path

from filmgrammar.modalities.reads import READS
from filmgrammar.network.blueprint import InputParams
from filmgrammar.params.section import Section
from recipes.loop import read_settings

RENDERED = Path("work/movement/rendered.npz")
FOLDS = Path("work/folds/movement")
RESULT = Path("out/movement.safetensors")
CAMERA_READS = READS["camera"]
INPUTS = InputParams.model_validate(
    {name: {"checkpoint": f"out/{name}.safetensors"} for name in CAMERA_READS}
)


class Settings(Section):
    seed: int
    rendered_shots: int
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    smoothing: float
    input_dropout: float
    input_noise: float
    shares: dict[str, float]
    boom_weight: float
    trees: int
    forest_share: float
    static_odds: float

    @classmethod
    def load(cls) -> "Settings":
        return read_settings("movement", cls)
