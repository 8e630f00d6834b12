"""A picture's width and height at another size, in its own proportions."""


def scaled_size(width: int, height: int, long_side: int) -> tuple[int, int]:
    factor = long_side / max(width, height)
    return max(1, round(width * factor)), max(1, round(height * factor))


def fitted_size(width: int, height: int, long_side: int) -> tuple[int, int]:
    """With no side above `long_side`. Never enlarges."""
    return scaled_size(width, height, min(long_side, max(width, height)))
