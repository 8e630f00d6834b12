"""RO-TextCNN: a TextCNN reads each flow field's histogram of angles as a sentence in a ring."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from filmgrammar.baselines.histograms import STILL, polar_histogram, regions, velocities
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint

ANGLES = 36
SPEEDS = (STILL, 4 * STILL, 16 * STILL)
SIDE = 2  # a histogram per quadrant: over the whole picture, a push and a pull look the same
SPANS = (3, 5, 9)  # of the templates, in bins
TEMPLATES = 32  # of each span
SECTORS = 4  # one maximum over the whole ring could not tell a pan from a tilt


class ROTextCNN(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        model, rings = blueprint.model, SIDE**2 * len(SPEEDS)
        self.templates = nn.ModuleList(
            nn.Conv1d(rings, TEMPLATES, span, padding=span // 2, padding_mode="circular")
            for span in SPANS
        )
        self.instant = nn.Sequential(
            nn.ReLU(),
            nn.MaxPool1d(ANGLES // SECTORS),
            nn.Flatten(),
            nn.Linear(len(SPANS) * TEMPLATES * SECTORS, 128),
            nn.ReLU(),
        )
        self.head = nn.Sequential(nn.Dropout(model.dropout), nn.Linear(256, len(blueprint.classes)))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        shares = polar_histogram(regions(velocities(inputs["flow"]), SIDE), ANGLES, SPEEDS)
        rings = shares.sqrt().flatten(2, 3).flatten(0, 1)
        rings = rings.roll(ANGLES // SECTORS // 2, dims=-1)  # centres the sectors on the axes
        matches = torch.cat([template(rings) for template in self.templates], dim=1)
        instants = self.instant(matches).unflatten(0, shares.shape[:2])
        return self.head(torch.cat([instants.mean(dim=1), instants.amax(dim=1)], dim=1))
