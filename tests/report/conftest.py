import pytest

from chromium import browser  # noqa: F401
from filmgrammar.shots.table import typed
from made_tables import cut


@pytest.fixture
def worked():
    """Forty seconds at 25 frames a second, whose figures the tests work out by hand."""
    seconds = [0, 2, 3, 5, 9, 17, 20, 22, 34, 40]
    scale = [None, "CU", "CU", "LS", "CU", None, "MS", "LS", None]
    movement = [None, "static", "push", "static", "pan", None, "static", None, None]
    return typed(
        cut("worked", [25 * second for second in seconds]).assign(
            kind=["black", *["picture"] * 4, "black", "picture", "picture", "titles"],
            transition=["cut", "fade", "cut", "cut", "dissolve", "fade", "fade", "cut", "cut"],
            scale=scale,
            scale_guess=[None, "CU", "CU", "LS", "MS", None, "MS", "LS", None],
            scale_confidence=[None, 0.9, 0.57, 0.8, 0.3, None, 0.4, 0.95, None],
            movement=movement,
            movement_guess=movement,
            movement_confidence=[None, 0.99, 0.9, 0.6, 0.7, None, 0.99, None, None],
            model="tiny-1",
        )
    )
