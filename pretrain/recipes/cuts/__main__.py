"""data/cuts, data/films, data/masks -> out/cuts.safetensors and out/cuts-folds/

Each fold's network learns nothing from the films that its card names as `held_out`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from filmgrammar.device import best_device
from filmgrammar.params.section import Section
from filmgrammar.progress import say
from filmgrammar.weightfile import save_weights
from recipes.cuts.footage import film_footage, rendered_footage
from recipes.cuts.learning import Architecture, TrainableNetwork, state_loss
from recipes.cuts.lessons import Lessons, make_lessons
from recipes.cuts.marks import Mark, marked_films
from recipes.loop import Schedule, fit, read_settings
from recipes.props import load_props

SOURCES = [
    "Films: 13 excerpts under their owners' copyright, two of them CC BY (Blender Foundation). "
    "The network is given only measures of likeness between their frames.",
    "Boundaries: model-labelled, but for two films marked by a university course's staff.",
    "Scenery of rendered takes: PASCAL VOC 2007, COCO, CCP, NPRportrait and DUTS, which are "
    "published for research.",
]


class Settings(Section):
    seed: int
    film_frames: int
    real_share: float
    rendered_takes: int
    rendered_frames: int
    unmarked: dict[str, list[tuple[int, int]]]
    folds: list[list[str]]
    architecture: Architecture
    dropout: float
    target_weights: list[float]
    schedule: Schedule


def all_lessons(settings: Settings, data: Path) -> dict[str, Lessons]:
    """By source. A film's share grows with the root of its number of shots."""
    films = marked_films(data)
    shares = np.sqrt([len(marks) for _, marks in films.values()])
    lessons = {}
    for index, (name, (path, marks)) in enumerate(films.items()):
        say(f"reels from {name}")
        rng = np.random.default_rng([settings.seed, index])
        frames = settings.film_frames * shares[index] / shares.sum()
        unsure = [Mark(*ends, "unsure") for ends in settings.unmarked.get(name, [])]
        footage = film_footage(path, marks + unsure)
        lessons[name] = make_lessons(rng, footage, frames, settings.real_share)
    rng = np.random.default_rng([settings.seed, len(films)])
    footage = rendered_footage(rng, load_props(data, limit=300), settings.rendered_takes)
    return {**lessons, "rendered": make_lessons(rng, footage, settings.rendered_frames, 0)}


def train(
    settings: Settings, lessons: dict[str, Lessons], held_out: Sequence[str], path: Path
) -> None:
    say(f"training {path}")
    torch.manual_seed(settings.seed)
    device = best_device()
    used = [lesson for name, lesson in lessons.items() if name not in held_out]
    features, targets = (torch.from_numpy(np.concatenate(x)) for x in zip(*used, strict=True))
    network = TrainableNetwork(settings.architecture, features[::16].float(), settings.dropout)
    network.to(device)
    weights = torch.tensor(settings.target_weights, device=device)

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        windows = rng.integers(len(features), size=settings.schedule.batch)
        with torch.autocast(device.type, torch.bfloat16):
            logits = network(features[windows].to(device).float())
        return state_loss(logits, targets[windows].to(device).long(), weights)

    resume_file = Path("work", f"cuts-{path.stem}.pt")
    fit(network, loss_of_batch, settings, settings.schedule, settings.seed, resume_file)
    card = {
        "architecture": settings.architecture.model_dump(),
        "held_out": list(held_out),
        "sources": SOURCES,
    }
    save_weights(path, network.cpu().state_dict(), kind="cuts", card=card, half=True)


def main() -> None:
    settings = read_settings("cuts", Settings)
    lessons = all_lessons(settings, Path("data"))
    for number, fold in enumerate(settings.folds, 1):
        train(settings, lessons, fold, Path(f"out/cuts-folds/{number}.safetensors"))
    train(settings, lessons, [], Path("out/cuts.safetensors"))


if __name__ == "__main__":
    main()
