"""The `shots` section: how boundaries are found."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from filmgrammar.params.section import Section

Detector = Literal["filmgrammar", "adaptive", "content", "hash", "histogram", "threshold", "none"]


class ShotsParams(Section):
    """`none` takes each file for one shot. The others but `filmgrammar` are PySceneDetect's."""

    detector: Detector = "filmgrammar"
    threshold: float | None = Field(default=None, gt=0)  # on the detector's scale; None: its own
    min_frames: int | None = Field(default=None, ge=1)  # the shortest shot; None: the detector's
    every_frame: bool = False  # decode all frames of large H.264 and HEVC films

    @field_validator("threshold")
    @classmethod
    def _on_its_scale(cls, threshold: float | None, info: ValidationInfo) -> float | None:
        detector = info.data.get("detector")
        if threshold and threshold >= 1 and detector in ("filmgrammar", "hash", "histogram"):
            raise ValueError(f"must be below 1 for the {detector} detector")
        return threshold
