"""Train the model of the task that is named on the command line."""

import sys

import pandas as pd
import torch

from filmgrammar.classes import TASKS
from filmgrammar.dataset.copies import refuse_seen
from filmgrammar.dataset.selection import fingerprints, labelled_shots
from filmgrammar.errors import reported
from filmgrammar.files import whole_file
from filmgrammar.network.checkpoint import model_file, save_model
from filmgrammar.progress import say
from filmgrammar.study.layout import MANIFEST, MODELS, REPORTS
from filmgrammar.study.params import Params
from filmgrammar.training.fit import fit
from filmgrammar.training.start import starting_network


def main() -> None:
    params = Params.load()
    (task,) = (task for task in params.train.tasks if task == sys.argv[1])
    manifest = pd.read_parquet(MANIFEST)
    train, val = (labelled_shots(manifest, task, split) for split in ("train", "val"))

    torch.manual_seed(params.train.seed)
    network, inherited = starting_network(params.blueprint(task), params.train.init)
    refuse_seen(fingerprints(manifest[manifest.split == "test"]), inherited)
    epoch, curves = fit(network, train, val, params.train)
    say(f"{task}: kept epoch {epoch}, the best on the validation films")

    own = fingerprints(pd.concat([train, val]))
    card = {
        "train": params.train.model_dump(mode="json"),
        "epoch": epoch,
        "learnt_from": {f"{name} in train.init": known for name, known in inherited.items()} | own,
    }
    save_model(model_file(MODELS, task), network, card)
    for dropped in set(TASKS) - set(params.train.tasks):  # or `analyze --model` would use it
        model_file(MODELS, dropped).unlink(missing_ok=True)
    with whole_file(REPORTS / "training" / f"{task}.csv") as draft:
        curves.to_csv(draft, index=False)


if __name__ == "__main__":
    with reported():
        main()
