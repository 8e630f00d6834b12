"""Ready-cut clips: each is one shot, and the clips of one source film share a split."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from filmgrammar.errors import InputError
from filmgrammar.importers.plan import Plan
from filmgrammar.labels.ranges import FILM_END
from filmgrammar.sheet import plain
from filmgrammar.shots.edits import FOR_FOLDER, own_edits_file
from filmgrammar.video.discover import Film

VAL_SHARE = 2 / 11  # of the training films, where a given split has no validation films
# vertigo_012, vertigo-Scene-012 and vertigo shot 12 all come from vertigo.
SOURCE_PATTERN = r"(?i)^(.*?)(?:[-_ .]*(?:shot|scene|clip))?[-_ .]*(?<!\d)\d+$"
_NO_SOURCE = {"", "shot", "scene", "clip", "video", "vid", "img", "mvi", "sample"}
BOTH = "both"  # the split of a clip that is given in two
_ONE_SHOT = [("action", "frame"), ("only", "")]


@dataclass
class Clip:
    film: Film
    scale: str | None = None
    movement: str | None = None
    source: str | None = None
    split: str | None = None

    def learn(self, name: str, **fields: str | None) -> None:
        """Take in what one more mention of the clip says, which must not contradict the others."""
        for key, value in fields.items():
            known = getattr(self, key)
            if key == "split" and known and value not in (None, known):
                value = BOTH
            elif known and value not in (None, known):
                raise InputError(f"{name} is given as both {known} and {value}. Keep one of them.")
            setattr(self, key, value or known)


def source_in(name: str, pattern: re.Pattern[str]) -> str | None:
    match = pattern.search(name)
    source = (match[1] if match else None) or ""
    return None if plain(source) in _NO_SOURCE else source


def plan_clips(plan: Plan, clips: Sequence[Clip], name: str) -> None:
    named = {plan.place(c.film, name): c for c in sorted(clips, key=lambda clip: clip.film)}
    _plan_edits(plan, set(named))
    _plan_listing(plan, named)
    rows = [(film, 0, FILM_END, clip.scale, clip.movement) for film, clip in named.items()]
    path = plan.data.labels / f"{name}.csv"
    plan.add_table(path, [("film", "start", "end", "scale", "movement"), *rows])
    plan.labelled |= named.keys()
    sources = {clip.source for clip in clips} - {None}
    plan.notes.append(
        f"{path}: {len(clips)} clips from {len(sources)} source films, with "
        f"{sum(bool(c.scale) for c in clips)} scales and "
        f"{sum(bool(c.movement) for c in clips)} movements."
    )
    if unsourced := sum(not clip.source for clip in clips):
        plan.notes.append(
            f"warning: {unsourced} clips show no source film in their names, so clips of one film "
            f"may land in two splits. Fill in the source column of {plan.data.splits}."
        )


def _plan_edits(plan: Plan, names: set[str]) -> None:
    """One file for each top folder that holds nothing but these clips."""
    mixed = {name.split("/")[0] for name in plan.present.values() if name not in names}
    paths = {
        plan.data.edits / top / FOR_FOLDER
        if "/" in name and (top := name.split("/")[0]) not in mixed
        else own_edits_file(plan.data.edits, name)
        for name in names
    }
    for path in sorted(paths):
        plan.add_table(path, _ONE_SHOT)


def _plan_listing(plan: Plan, clips: dict[str, Clip]) -> None:
    splits = _usable_splits(plan, clips)
    sources_in = defaultdict(set)
    for film in {*clips, *plan.present.values()}:
        for folder in PurePosixPath(film).parents:
            sources_in[str(folder)].add(clips[film].source if film in clips else None)
    rows = {}
    for film, clip in clips.items():
        folder = PurePosixPath(film).parent
        whole = clip.source == folder.name and len(sources_in[str(folder)]) == 1
        key, split = str(folder) if whole else film, splits.get(clip.source or film, "")
        rows[key] = {"film": key, "split": split, "source": clip.source or ""}
    plan.listed += rows.values()


def _usable_splits(plan: Plan, clips: dict[str, Clip]) -> dict[str, str]:
    """The given split of each source film, or none at all if it divides any film."""
    given = defaultdict(set)
    for film, clip in clips.items():
        if clip.split:
            given[clip.source or film].add(clip.split)
    if divided := sorted(
        source for source, splits in given.items() if len(splits) > 1 or BOTH in splits
    ):
        plan.notes.append(
            f"The given split is not used: it divides {len(divided)} of {len(given)} films, such "
            f"as {divided[0]}, and would flatter the test. The pipeline splits by film instead."
        )
        return {}
    splits = {source: split for source, (split,) in given.items()}
    if splits and not {"train", "test"} <= set(splits.values()):
        plan.notes.append(
            "The given split is not used: the clips found don't cover both train and test. "
            "The pipeline splits by film instead."
        )
        return {}
    train = [source for source, split in splits.items() if split == "train"]
    if len(train) > 1 and "val" not in splits.values():
        train.sort(key=lambda source: hashlib.sha256(source.encode()).digest())
        moved = train[: max(1, round(VAL_SHARE * len(train)))]
        splits |= dict.fromkeys(moved, "val")
        plan.notes.append(
            f"The given split has no validation films, so {len(moved)} of its {len(train)} "
            "training films serve as those. Its test films are kept."
        )
    return splits
