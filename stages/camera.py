"""Fit the camera's path through each shot, for the Camera Branch."""

from filmgrammar.errors import reported
from filmgrammar.modalities.entries.camera import build
from filmgrammar.modalities.reads import READS
from filmgrammar.study.per_film import for_each_shot


def main() -> None:
    for_each_shot("camera", build, after=("frames", *READS["camera"]))


if __name__ == "__main__":
    with reported():
        main()
