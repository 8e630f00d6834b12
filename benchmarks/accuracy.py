"""Remakes the figures of docs/model-card.md, and prints them as its tables.

    PYTHONPATH=pretrain python benchmarks/accuracy.py DATA pretrain/work/folds

Each film goes through `filmgrammar.analyze` with the scale and movement models that saw nothing of
it, which `dvc repro` in pretrain/ leaves in the second folder.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from movement_baseline import forest_answers
from scale_baseline import baseline_answers
from stability import stability

import filmgrammar
from filmgrammar.classes import CLASSES, TASKS, Task
from filmgrammar.evaluation.figures import figures
from filmgrammar.evaluation.score import table_answers
from filmgrammar.labels.clock import clocks_of
from filmgrammar.labels.reader import read_labels
from filmgrammar.network.card import model_file
from filmgrammar.params.labels import LabelsParams
from filmgrammar.video.discover import find_films

SHOWN = {
    "shots": "shots",
    "accuracy": "accuracy",
    "accuracy_low": "from",
    "accuracy_high": "to",
    "macro_f1": "macro-F1",
    "within_one": "within one",
    "calibration_error": "calibration error",
    "confident_half_accuracy": "confident half",
}


def show(title: str, table: pd.DataFrame) -> None:
    cells = table.astype(object).map(
        lambda x: "" if pd.isna(x) else f"{x:.3g}" if x < 1 else f"{x:g}"
    )
    print(f"\n{title}\n\n{cells.to_markdown(disable_numparse=True)}", flush=True)


def summary(task: Task, answers: dict[str, pd.DataFrame]) -> pd.DataFrame:
    found = {name: figures(part, task, CLASSES[task]) for name, part in answers.items()}
    table = pd.DataFrame(found).T.filter(SHOWN).rename(columns=SHOWN)
    return table.astype(float).round(3)


def commonest(answers: pd.DataFrame) -> pd.DataFrame:
    return answers.assign(guess=answers.label.mode()[0], confidence=float("nan"))


def blind_models(folds: Path, name: str, into: Path) -> Path:
    (into / name).mkdir()
    for task in TASKS:
        if (fold := folds / task / f"{name}.safetensors").exists():
            shutil.copyfile(fold, model_file(into / name, task))
    return into / name


def films(data: Path, models: dict[str, Path], detected: bool) -> Iterator[pd.DataFrame]:
    for film in find_films([data / "films"]):
        given = None if detected else data / "labels" / f"{film.name}.csv"
        yield filmgrammar.analyze(film.path, shots=given, model=models[film.name])


def accuracy(data: Path, models: dict[str, Path]) -> None:
    given, detected = (pd.concat(films(data, models, d), ignore_index=True) for d in (False, True))
    labels = read_labels(data / "labels", LabelsParams(), clocks_of(given))
    per_film = {}
    for task in TASKS:
        ours = table_answers(given, labels, task)
        rows = {"labelled shots": ours, "detected shots": table_answers(detected, labels, task)}
        show(task, summary(task, {**rows, "commonest class": commonest(ours)}))
        confusion = pd.crosstab(ours.label, ours.guess.fillna("none"))
        confusion = confusion.reindex(CLASSES[task], columns=[*CLASSES[task], "none"], fill_value=0)
        right = ours.label == ours.guess
        show(f"{task} by class", confusion.assign(recall=right.groupby(ours.label).mean().round(2)))
        per_film[f"{task} shots"] = right.groupby(ours.group).size()
        per_film[task] = right.groupby(ours.group).mean().round(2)
    show("by film", pd.DataFrame(per_film))


def clips_and_stills(data: Path, blind_to_stills: Path) -> None:
    clips = filmgrammar.analyze(data / "moves", whole=True).set_index("film")
    for clip in pd.read_csv(data / "moves/labels.csv").fillna("").itertuples():
        found = clips.loc[Path(clip.file).stem].fillna("")
        right = found.movement == clip.movement and clip.direction in ("", found.direction)
        print(f"{clip.file}: {found.movement} {found.direction}, {'right' if right else 'wrong'}")

    table = filmgrammar.analyze(data / "stills/naazanin", whole=True, model=blind_to_stills)
    known = pd.read_csv(data / "stills/labels.csv", index_col="file").scale
    label = known[[f"naazanin/{film}.jpg" for film in table.film]].to_numpy()
    answers = {"group": table.film, "label": label, "guess": table.scale}
    stills = pd.DataFrame({**answers, "confidence": table.scale_confidence})
    show("naazanin", summary("scale", {"naazanin stills": stills}))


def baselines(data: Path) -> None:
    show("movement baseline", summary("movement", {"random forest": forest_answers(data)}))
    linear = baseline_answers(data)
    stills = linear.group == "naazanin"
    show("scale baseline", summary("scale", {"films": linear[~stills], "naazanin": linear[stills]}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--only", choices=("films", "clips", "stability", "baselines"))
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as work:
        names = [fold.stem for fold in (arguments.folds / "scale").glob("*.safetensors")]
        models = {name: blind_models(arguments.folds, name, Path(work)) for name in names}
        parts = {
            "films": lambda: accuracy(data, models),
            "clips": lambda: clips_and_stills(data, models["naazanin"]),
            "stability": lambda: show("stability", stability(data, models, Path(work))),
            "baselines": lambda: baselines(data),
        }
        for name in [arguments.only] if arguments.only else parts:
            parts[name]()


if __name__ == "__main__":
    main()
