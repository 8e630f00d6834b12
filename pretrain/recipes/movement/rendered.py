"""Shots from the virtual camera, tracked and mapped as real ones are."""

from collections.abc import Iterator

import numpy as np

from filmgrammar.analysis.evidence import Evidence
from filmgrammar.classes import MOVEMENTS
from filmgrammar.files import whole_file
from filmgrammar.frames.extract import ShotPictures
from filmgrammar.frames.record import Entries, Record
from filmgrammar.frames.store import write_records
from filmgrammar.progress import track
from filmgrammar.render.look import Look
from filmgrammar.render.moves import log_uniform
from filmgrammar.render.props import Props
from filmgrammar.render.shoot import random_take
from filmgrammar.video.decode import Picture
from recipes.movement.settings import CAMERA_READS, INPUTS, RENDERED, Settings
from recipes.props import load_props

SHARES = (0.22, 0.1, 0.1, 0.09, 0.13, 0.1, 0.18, 0.08)  # of MOVEMENTS
SIZES = ((320, 180), (320, 180), (320, 134), (320, 134), (320, 240), (180, 320))
RATE = 12.0  # the rate that shots are tracked at: more frames would never be seen


def without_pictures(record: Record) -> Entries:
    return {name: a for name, a in record.items() if not name.startswith(("jpeg", "segmentation"))}


def rendered_records(props: Props, seed: int, shots: range) -> Iterator[Entries]:
    """Each has its class as `movement`."""
    for number in shots:
        rng = np.random.default_rng([seed, number])
        movement = rng.choice(len(MOVEMENTS), p=SHARES)
        frames = round(log_uniform(rng, 0.7, 4.5) * RATE)
        take = random_take(
            rng,
            props,
            movement=MOVEMENTS[movement],
            size=SIZES[rng.integers(len(SIZES))],
            frames=2 * frames,
            rate=2 * RATE,
            outdoors=rng.random() < 0.2,
        )
        look = Look.random(rng)
        late = rng.random(frames) < 0.4 * (rng.random() < 0.2)  # a converted frame rate judders
        pictures = [
            Picture(i, i / RATE, look.apply(take.frame(2 * i + late[i]), rng))
            for i in range(frames)
        ]
        evidence = Evidence(ShotPictures(pictures, INPUTS.frames).record())
        record = without_pictures(evidence.record(CAMERA_READS, INPUTS))
        yield record | {"movement": np.array(movement)}


def main() -> None:
    settings = Settings.load()
    records = rendered_records(load_props(), settings.seed, range(settings.rendered_shots))
    with whole_file(RENDERED) as draft:
        write_records(draft, track(records, "rendered shots", settings.rendered_shots))


if __name__ == "__main__":
    main()
