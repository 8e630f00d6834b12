"""Score the trained models on the test films."""

import pandas as pd

from filmgrammar.errors import reported
from filmgrammar.evaluation.run import evaluate
from filmgrammar.study.layout import MANIFEST
from filmgrammar.study.material import material
from filmgrammar.study.params import Params


def main() -> None:
    params = Params.load()
    material(params.data)
    evaluate(params, pd.read_parquet(MANIFEST))


if __name__ == "__main__":
    with reported():
        main()
