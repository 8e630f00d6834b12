"""The two tasks and the paper's classes for them."""

from typing import Literal

Task = Literal["scale", "movement"]
TASKS: tuple[Task, ...] = ("scale", "movement")

SCALES = ("ECU", "CU", "MCU", "MS", "LS", "ELS")  # ordered from nearest to farthest
MOVEMENTS = ("static", "push", "pull", "shake", "pan", "tilt", "follow", "boom")
CLASSES: dict[Task, tuple[str, ...]] = {"scale": SCALES, "movement": MOVEMENTS}

# The classes of the MovieShots data set, whose MS and LS are not the paper's.
MOVIESHOTS: dict[Task, tuple[str, ...]] = {
    "scale": ("ECS", "CS", "MS", "FS", "LS"),
    "movement": ("static", "motion", "push", "pull"),
}
