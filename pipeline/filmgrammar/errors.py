"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something the user can mend. The message names the file or key, and what to do."""


@contextmanager
def reported() -> Iterator[None]:
    """End a command or a stage with a message instead of a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
