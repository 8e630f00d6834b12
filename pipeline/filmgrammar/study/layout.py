"""Where the stages write, from the study's root. dvc.yaml names the same paths."""

from pathlib import Path

SAMPLE = Path("data/sample")
SHOTS = Path("data/shots.parquet")
MANIFEST = Path("data/manifest.parquet")
NEEDS = Path("data/needs")
FOLDS = Path("data/folds")
MODELS = Path("models")
REPORTS = Path("reports")
METRICS = Path("metrics.json")

MODALITY_STAGES = ("flow", "segmentation", "saliency", "camera", "features")


def stage_of(modality: str) -> str:
    """The modalities that users add share one stage."""
    if modality == "frame":
        return "frames"
    return modality if modality in MODALITY_STAGES else f"added/{modality}"


def fold_folder(task: str, fold: int) -> Path:
    return FOLDS / task / str(fold)


def records_file(stage: str, film: str) -> Path:
    return Path("data", stage, f"{film}.npz")
