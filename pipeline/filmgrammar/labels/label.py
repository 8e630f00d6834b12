"""A label: what a person said about a stretch of a film."""

from dataclasses import dataclass

from filmgrammar.labels.ranges import Range


@dataclass(frozen=True)
class Verdict:
    scale: str | None = None
    movement: str | None = None
    left_out: str | None = None  # the reason

    def __bool__(self) -> bool:
        return bool(self.scale or self.movement or self.left_out)


@dataclass(frozen=True)
class Label:
    film: str
    start_s: float
    end_s: float
    verdict: Verdict
    place: Range  # the row that it was read from
