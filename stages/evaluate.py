"""Score the trained models on the test films."""

import json

import pandas as pd

from filmgrammar.dataset.copies import refuse_seen
from filmgrammar.dataset.selection import fingerprints, labelled_shots, record_of
from filmgrammar.errors import reported
from filmgrammar.evaluation.answers import answers_of
from filmgrammar.evaluation.figures import figures, set_id
from filmgrammar.evaluation.sheet import write_sheet
from filmgrammar.files import whole_file
from filmgrammar.network.checkpoint import load_model, model_file
from filmgrammar.study.layout import MANIFEST, METRICS, MODELS, REPORTS
from filmgrammar.study.material import material
from filmgrammar.study.params import Params


def main() -> None:
    params = Params.load()
    material(params.data)
    manifest = pd.read_parquet(MANIFEST)
    test = manifest[manifest.split == "test"]
    known = fingerprints(test)
    metrics: dict[str, object] = {"test_set": set_id(test[test.reason.isna()])}
    for task in params.train.tasks:
        network, card = load_model(model_file(MODELS, task), task)
        refuse_seen(known, card["learnt_from"])
        answers = answers_of(network, labelled_shots(manifest, task, "test"))
        metrics[task] = found = figures(
            answers, task, network.blueprint.classes, resamples=params.evaluate.resamples
        )
        print(
            "{task}: accuracy {accuracy:.3f} ({accuracy_low:.3f} to {accuracy_high:.3f}; majority "
            "class {majority_accuracy:.3f}), macro-F1 {macro_f1:.3f}".format(task=task, **found)
        )
        with whole_file(REPORTS / "test" / f"{task}.csv") as draft:
            answers.to_csv(draft, index=False)
        write_sheet(
            REPORTS / "test" / f"{task}.png", answers, record_of, params.evaluate.sheet_shots
        )
    with whole_file(METRICS) as draft:
        draft.write_text(json.dumps(metrics, indent=2) + "\n")


if __name__ == "__main__":
    with reported():
        main()
