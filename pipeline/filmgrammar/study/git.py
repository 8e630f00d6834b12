"""Running git."""

import os
import subprocess
from pathlib import Path

from filmgrammar.errors import InputError


def git(folder: Path, *arguments: str | Path, check: bool = True) -> str:
    """What git prints in this folder. With `check` off, a failure gives an empty answer."""
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if check and done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise InputError(f"{folder}: git failed.\n{said}")
    return "" if done.returncode else os.fsdecode(done.stdout)
