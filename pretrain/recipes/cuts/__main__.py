"""data/cuts, data/films, data/masks -> out/cuts.safetensors and out/cuts-folds/

Each fold's network learns nothing from the films that its card names as `held_out`.
"""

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

Weights = dict[str, Tensor]

SOURCES = [
    "Films: 13 excerpts under their owners' copyright, two of them CC BY (Blender Foundation). "
    "The network is given only measures of likeness between their frames.",
    "Boundaries: model-labelled, but for two films marked by a university course's staff.",
    "Scenery of rendered takes: PASCAL VOC 2007, COCO, CCP, NPRportrait and DUTS, which are "
    "published for research.",
]


class Member(Section):
    """One of the networks whose votes are averaged. Each learns from reels of its own."""

    seed: int
    film_frames: int
    rendered_takes: int
    rendered_frames: int
    schedule: Schedule


class Settings(Section):
    members: list[Member]
    real_share: float
    unmarked: dict[str, list[tuple[int, int]]]
    folds: list[list[str]]
    architecture: Architecture
    dropout: float
    target_weights: list[float]

    def outputs(self) -> dict[Path, list[str]]:
        """Each weight file, and the films that are held out of it."""
        folds = {Path(f"out/cuts-folds/{n}.safetensors"): f for n, f in enumerate(self.folds, 1)}
        return {**folds, Path("out/cuts.safetensors"): []}


def all_lessons(settings: Settings, member: Member, data: Path) -> dict[str, Lessons]:
    """By source. A film's share grows with the root of its number of shots."""
    films = marked_films(data)
    shares = np.sqrt([len(marks) for _, marks in films.values()])
    lessons = {}
    for index, (name, (path, marks)) in enumerate(films.items()):
        say(f"reels from {name}")
        rng = np.random.default_rng([member.seed, index])
        frames = member.film_frames * shares[index] / shares.sum()
        unsure = [Mark(*ends, "unsure") for ends in settings.unmarked.get(name, [])]
        footage = film_footage(path, marks + unsure)
        lessons[name] = make_lessons(rng, footage, frames, settings.real_share)
    rng = np.random.default_rng([member.seed, len(films)])
    footage = rendered_footage(rng, load_props(data, limit=300), member.rendered_takes)
    return {**lessons, "rendered": make_lessons(rng, footage, member.rendered_frames, 0)}


def train(settings: Settings, member: Member, lessons: list[Lessons], name: str) -> Weights:
    say(f"training {name}")
    torch.manual_seed(member.seed)
    device = best_device()
    features, targets = (torch.from_numpy(np.concatenate(x)) for x in zip(*lessons, strict=True))
    network = TrainableNetwork(settings.architecture, features[::16].float(), settings.dropout)
    network.to(device)
    weights = torch.tensor(settings.target_weights, device=device)

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        windows = rng.integers(len(features), size=member.schedule.batch)
        with torch.autocast(device.type, torch.bfloat16):
            logits = network(features[windows].to(device).float())
        return state_loss(logits, targets[windows].to(device).long(), weights)

    fit(network, loss_of_batch, settings, member.schedule, member.seed, Path(f"work/{name}.pt"))
    return network.cpu().state_dict()


def train_member(settings: Settings, member: Member) -> dict[Path, Weights]:
    lessons = all_lessons(settings, member, Path("data"))
    trained = {}
    for path, held_out in settings.outputs().items():
        used = [lesson for source, lesson in lessons.items() if source not in held_out]
        trained[path] = train(settings, member, used, f"cuts-{member.seed}-{path.stem}")
    return trained


def save(settings: Settings, members: list[dict[Path, Weights]]) -> None:
    for path, held_out in settings.outputs().items():
        weights = {
            f"{number}.{name}": tensor
            for number, member in enumerate(members)
            for name, tensor in member[path].items()
        }
        architecture = {**settings.architecture.model_dump(), "members": len(members)}
        card = {"architecture": architecture, "held_out": held_out, "sources": SOURCES}
        save_weights(path, weights, kind="cuts", card=card, half=True)


def main() -> None:
    settings = read_settings("cuts", Settings)
    save(settings, [train_member(settings, member) for member in settings.members])


if __name__ == "__main__":
    main()
