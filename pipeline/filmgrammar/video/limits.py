"""The largest inputs that are read."""

from pathlib import Path

from filmgrammar.errors import InputError

MAX_LONG_SIDE, MAX_SHORT_SIDE = 8192, 4320
MAX_HOURS = 12
MAX_DURATION_S = MAX_HOURS * 3600


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_LONG_SIDE or min(width, height) > MAX_SHORT_SIDE:
        raise too_large(path)


def too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: its pictures are above the limit of 8K ({MAX_LONG_SIDE} x {MAX_SHORT_SIDE}). "
        "Scale it down."
    )


def check_duration(path: Path, seconds: float) -> None:
    if seconds > MAX_DURATION_S:
        raise InputError(f"{path}: longer than the limit of {MAX_HOURS} hours. Split it in parts.")
