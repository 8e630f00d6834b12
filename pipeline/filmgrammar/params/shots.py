"""The `shots` section: how boundaries are found."""

from typing import Literal

from pydantic import Field

from filmgrammar.params.section import Section

Detector = Literal["adaptive", "content", "hash", "histogram", "threshold", "none"]


class ShotsParams(Section):
    """`none` takes each file for one shot. The other detectors are PySceneDetect's."""

    detector: Detector = "adaptive"
    threshold: float | None = Field(None, gt=0)  # on the detector's own scale; empty: its default
    min_frames: int | None = Field(None, ge=1)  # the shortest shot; empty: the detector's default
