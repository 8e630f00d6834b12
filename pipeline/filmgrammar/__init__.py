"""Names the scale and camera movement of every shot in a film."""

from filmgrammar.api import analyze
from filmgrammar.errors import InputError

__all__ = ["InputError", "analyze"]
