"""Which of the package's source files a piece of code uses, by following its imports."""

import ast
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from filmgrammar.work.memo import content_digest, key_of

PACKAGE = Path(__file__).parent.parent
NUMERICS = ("av", "numpy", "opencv-python", "ptlflow", "scenedetect", "timm", "torch")


def source_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def files_used(source: Path, *, stop_at: Collection[Path] = ()) -> set[Path]:
    """`source` and all that it imports from the package, not following the files in `stop_at`."""
    found, waiting = set(), [source]
    while waiting:
        file = waiting.pop()
        if file in found or not file.is_file():
            continue
        found.add(file)
        for node in () if file in stop_at else ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("filmgrammar"):
                names = [f"{node.module}", *(f"{node.module}.{a.name}" for a in node.names)]
                waiting += map(source_of, names)
    return found


def code_digest(module: str) -> str:
    """Changes when the module, anything it imports or a numerical library does."""
    sources = sorted(files_used(source_of(module)))
    return key_of([content_digest(file) for file in sources], [version(n) for n in NUMERICS])
