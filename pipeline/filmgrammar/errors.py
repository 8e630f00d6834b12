"""The one error that users are meant to see."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(Exception):
    """Something the user can mend. The message names the file or key, and what to do."""


@contextmanager
def reported() -> Iterator[None]:
    """End a command or a stage with a message instead of a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        advice = ". Make room on that disk, and run again." if error.errno in NO_ROOM else ""
        sys.exit(f"error: {cause}{advice}")
    except MemoryError:
        sys.exit("error: out of memory. Free some, and run again.")
    except KeyboardInterrupt:
        sys.exit(130)
