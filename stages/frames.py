"""Decode each film once, into small pictures and point tracks per shot."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from filmgrammar.errors import InputError, reported
from filmgrammar.frames.extract import extract
from filmgrammar.frames.record import Record
from filmgrammar.study.params import Params
from filmgrammar.study.per_film import write_films
from filmgrammar.work.code import code_digest
from filmgrammar.work.memo import content_digest, key_of


def main() -> None:
    params = Params.load().frames
    recipe = key_of(code_digest(extract.__module__), code_digest(write_films.__module__), params)

    def key(_: str, shots: pd.DataFrame) -> str:
        return key_of(recipe, shots.digest.iloc[0], shots.end_frame.tolist())

    def records(_: str, shots: pd.DataFrame) -> Iterator[Record]:
        source = Path(shots.source.iloc[0])
        yield from extract(source, shots, params)
        if content_digest(source) != shots.digest.iloc[0]:
            raise InputError(f"{source}: changed since its shots were found. Run `dvc repro`.")

    write_films("frames", key, records)


if __name__ == "__main__":
    with reported():
        main()
