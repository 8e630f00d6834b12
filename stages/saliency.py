"""Map where the subject is in a few frames of each shot."""

from filmgrammar.errors import reported
from filmgrammar.modalities.entries.saliency import build
from filmgrammar.study.params import Params
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    for_each_shot("saliency", build, Params.load().saliency)


if __name__ == "__main__":
    with reported():
        main()
