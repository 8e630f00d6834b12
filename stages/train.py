"""Train the model of the task that is named on the command line."""

import sys

import pandas as pd

from filmgrammar.errors import reported
from filmgrammar.study.layout import MANIFEST
from filmgrammar.study.params import Params
from filmgrammar.training.run import train_task


def main() -> None:
    params = Params.load()
    (task,) = (task for task in params.train.tasks if task == sys.argv[1])
    train_task(params, pd.read_parquet(MANIFEST), task)


if __name__ == "__main__":
    with reported():
        main()
