"""Label the pixels of a few frames of each shot with VOC's classes."""

from filmgrammar.errors import reported
from filmgrammar.modalities.entries.segmentation import build
from filmgrammar.study.params import Params
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    for_each_shot("segmentation", build, Params.load().segmentation)


if __name__ == "__main__":
    with reported():
        main()
