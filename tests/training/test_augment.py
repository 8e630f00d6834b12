import numpy as np
import torch

from filmgrammar.classes import MOVEMENTS
from filmgrammar.modalities.camera.measures import MEASURES
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.training.augment import Augmentation, backward_classes

LOTS = torch.tensor([[False, False], [True, False], [False, True], [True, True]])
PUSH = torch.tensor([MOVEMENTS.index("push")] * 4)


def pushing():
    """Four copies of a push that drifts to the right. Each frame's pixels are numbered."""
    down, across = np.mgrid[-2:3, -2:3]
    flow = torch.tensor(np.stack([across + 1, down], axis=-1)).half().expand(4, 3, 5, 5, 2)
    frame = torch.arange(75, dtype=torch.uint8).view(3, 5, 5, 1).expand(4, 3, 5, 5, 3)
    return {"flow": flow, "frame": frame, "camera": torch.ones(4, len(MEASURES))}


def test_each_shot_is_turned_by_its_own_lots_and_its_label_follows():
    augment = Augmentation(Blueprint(task="movement", classes=MOVEMENTS))
    inputs, target = augment(pushing(), PUSH, LOTS)
    assert [MOVEMENTS[index] for index in target] == ["push", "push", "pull", "pull"]
    assert inputs["frame"][:, 0, 0, 0, 0].tolist() == [0, 4, 50, 54]
    assert inputs["flow"].mean(dim=(1, 2, 3)).tolist() == [[1, 0], [-1, 0], [-1, 0], [1, 0]]
    assert inputs["flow"][..., 0].diff().mean(dim=(1, 2, 3)).tolist() == [1, 1, -1, -1]
    assert inputs["camera"][:, MEASURES.index("path.growth")].tolist() == [1, 1, -1, -1]


def test_classes_that_a_mirror_or_a_reversal_would_falsify_are_left_alone():
    augment = Augmentation(Blueprint(task="movement", classes=("pan left", "pan right")))
    torch.testing.assert_close(augment(pushing(), PUSH, LOTS), (pushing(), PUSH))
    assert backward_classes(("static", "push")) is None
