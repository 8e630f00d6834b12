"""What one run of `filmgrammar review` works on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filmgrammar.labels.files import round_folder
from filmgrammar.params.labels import LabelsParams
from filmgrammar.params.shots import ShotsParams
from filmgrammar.review.reel import Guesser
from filmgrammar.video.discover import Film
from filmgrammar.work.memo import key_of


@dataclass(frozen=True, kw_only=True)
class Setup:
    films: Sequence[Film]
    labels: Path
    edits: Path
    classes: LabelsParams = field(default_factory=LabelsParams)
    shots: ShotsParams = field(default_factory=ShotsParams)
    round: str | None = None
    settle: bool = False
    guesser: Guesser | None = None
    other_names: Sequence[str] = ()  # the study's films that are not under review

    @property
    def target(self) -> Path:
        """The folder that labels are written to."""
        return self.labels if self.round is None else round_folder(self.labels, self.round)

    @property
    def identity(self) -> str:
        """Tells a page left open from another round, or another study, from this one's."""
        films = [(film.name, film.path.resolve()) for film in self.films]
        blind = self.guesser is None
        return key_of(self.target.resolve(), self.settle, blind, films, self.classes.model_dump())
