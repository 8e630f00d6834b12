"""Run the Scale Branch's frozen encoder, once, on a few frames of each shot."""

from filmgrammar.errors import reported
from filmgrammar.modalities.entries.features import build
from filmgrammar.study.params import Params
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    for_each_shot("features", build, Params.load().features)


if __name__ == "__main__":
    with reported():
        main()
