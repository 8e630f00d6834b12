"""Where the stages write, from the study's root. dvc.yaml names the same paths."""

from pathlib import Path

SAMPLE = Path("data/sample")
SHOTS = Path("data/shots.parquet")
MANIFEST = Path("data/manifest.parquet")
MODELS = Path("models")
REPORTS = Path("reports")
METRICS = Path("metrics.json")

RECORD_STAGES = ("frames", "flow", "segmentation", "saliency", "camera", "features")


def records_file(stage: str, film: str) -> Path:
    return Path("data", stage, f"{film}.npz")
