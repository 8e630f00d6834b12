"""Estimate optical flow in each segment of each shot."""

from filmgrammar.errors import reported
from filmgrammar.modalities.entries.flow import build
from filmgrammar.study.params import Params
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    for_each_shot("flow", build, Params.load().flow)


if __name__ == "__main__":
    with reported():
        main()
