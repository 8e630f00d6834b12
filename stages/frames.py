"""Decode each film once, into small pictures and point tracks per shot."""

import pandas as pd

from filmgrammar.errors import reported
from filmgrammar.study.film_frames import write_frames
from filmgrammar.study.layout import SHOTS
from filmgrammar.study.params import Params


def main() -> None:
    write_frames(pd.read_parquet(SHOTS), Params.load().frames)


if __name__ == "__main__":
    with reported():
        main()
