"""The manifest: every shot with its labels and its film's split, or why it is left out."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from filmgrammar.classes import TASKS, Task
from filmgrammar.dataset.copies import Fingerprint, copies, fingerprint
from filmgrammar.dataset.folds import deal_folds
from filmgrammar.dataset.splits import SPLITS, deal
from filmgrammar.errors import InputError
from filmgrammar.frames.store import StoredFilm
from filmgrammar.labels.match import match_labels
from filmgrammar.labels.names import folded
from filmgrammar.params.manifest import ManifestParams
from filmgrammar.progress import say


def build_manifest(
    shots: pd.DataFrame,
    labels: pd.DataFrame,
    listed: pd.DataFrame,
    records_of: Callable[[str], StoredFilm],
    params: ManifestParams,
) -> pd.DataFrame:
    """`listed` is the splits file's row for each film. Films of one `group` share a split."""
    manifest = shots.assign(**match_labels(shots, labels), kind="picture")
    fingerprints = {}
    for film, own in shots.groupby("film"):
        records = records_of(film)
        manifest.loc[own.index[[bool(record["black"]) for record in records]], "kind"] = "black"
        fingerprints[film] = fingerprint(records, own.end_s - own.start_s)
    manifest.loc[shots.end_frame - shots.start_frame < params.min_frames, "reason"] = "too short"
    manifest.loc[manifest.kind == "black", "reason"] = "black"
    manifest.loc[manifest.reason.notna(), list(TASKS)] = None

    films = listed.set_index("film").assign(digest=shots.groupby("film").digest.first())
    films["group"] = _groups(films, fingerprints)
    given = _given_splits(films)
    labelled = films.group[manifest.film[manifest.reason.isna()].unique()]
    folds: dict[str, int] = {}
    if params.folds:
        given = {group: split for group, split in given.items() if split == "train"}
        folds = deal_folds(set(labelled) - set(given), params.folds, params.seed)
        dealt = dict.fromkeys(folds, "test")
        if untested := labelled.index[labelled.isin(given)].tolist():
            say(f"data.splits keeps {len(untested)} film(s) under train, so no fold tests them.")
    else:
        dealt = deal({group: given.get(group) for group in labelled}, params.ratio, params.seed)
    films["split"] = films.group.map(given | dealt).astype("str")
    films["fold"] = films.group.map(folds).astype("Int64")
    return manifest.join(films[["split", "fold", "group", "genre"]], on="film")


def _groups(films: pd.DataFrame, fingerprints: dict[str, Fingerprint]) -> pd.Series:
    """Join copies, and clips of one source. A group is named by content, so renaming moves none."""
    sets = DisjointSet(films.index)
    for shared in (films.digest, films.source.map(folded, na_action="ignore")):
        for _, same in films.groupby(shared):
            for film in same.index:
                sets.merge(same.index[0], film)
    # A source's clips are one film, which a shared logo alone does not make a copy.
    pooled: dict[str, Fingerprint] = defaultdict(list)
    for film, shots in fingerprints.items():
        pooled[sets[film]] += shots
    names = list(pooled)
    for first, second in copies(list(pooled.values())):
        if sets.merge(names[first], names[second]):
            say(f"{names[first]} and {names[second]} show the same shots, so they share a split.")
    own_name = films.source.fillna(films.digest.str[:16])
    return own_name.groupby([sets[film] for film in films.index]).transform("min")


def _given_splits(films: pd.DataFrame) -> dict[str, str]:
    given = films.dropna(subset="split")
    for _, same in given.groupby("group"):
        if same.split.nunique() > 1:
            sides = [f"{film} in {split}" for film, split in same.split.drop_duplicates().items()]
            raise InputError(
                f"data.splits puts {' and '.join(sides)}, but they are one film. "
                "Give them the same split."
            )
    return dict(zip(given.group, given.split, strict=True))


def class_counts(manifest: pd.DataFrame, task: Task, classes: Sequence[str]) -> pd.DataFrame:
    parts = ("fold " + manifest.fold.astype("string")).fillna(manifest.split)
    counts = pd.crosstab(parts, manifest[task])
    rows = counts.index if manifest.fold.notna().any() else SPLITS
    return counts.reindex(index=rows, columns=classes, fill_value=0).rename_axis(None)
