"""Render the films and labels that stand in until the study has its own."""

from filmgrammar.errors import reported
from filmgrammar.render.sample import write_sample
from filmgrammar.study.layout import SAMPLE
from filmgrammar.study.params import Params


def main() -> None:
    write_sample(SAMPLE, Params.load().sample)


if __name__ == "__main__":
    with reported():
        main()
