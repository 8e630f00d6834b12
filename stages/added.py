"""Compute the modalities that a user has added under modalities/entries."""

from importlib import import_module

from filmgrammar.errors import reported
from filmgrammar.modalities import entries
from filmgrammar.study.layout import stage_of
from filmgrammar.study.needs import read_need, skipped
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    if not skipped("added"):
        for name in read_need("added")["modalities"]:
            for_each_shot(stage_of(name), import_module(f"{entries.__name__}.{name}").build)


if __name__ == "__main__":
    with reported():
        main()
