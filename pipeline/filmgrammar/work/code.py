"""Which of the package's source files a piece of code uses, by following its imports."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from filmgrammar.work.memo import content_digest, key_of

PACKAGE = Path(__file__).parent.parent
RUNNER = frozenset(PACKAGE.glob("work/*.py"))  # decides where work is done, and not its result
NUMERICS = (
    *("av", "numpy", "onnxruntime", "onnxruntime-gpu", "opencv-python", "pillow"),
    *("ptlflow", "scenedetect", "scipy", "timm", "torch"),
)
# A pattern, since parsing the files would take as long as analysing a short clip.
_IMPORT = re.compile(r"\n *(?:from|import) (filmgrammar[\w.]*)(?: import (\([^)]*\)|[^#\n]*))?")


def source_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def files_used(source: Path, *, stop_at: Collection[Path] = ()) -> set[Path]:
    """`source` and all that it imports from the package, not following the files in `stop_at`.

    An imported sub-package stands for every file in it, since its modules are loaded by name.
    """
    found, waiting = set(), [source]
    while waiting:
        file = waiting.pop()
        if file not in found and file.is_file():
            found.add(file)
            waiting += () if file in stop_at else _imported(file.read_bytes())
    return found


@cache
def code_digest(*modules: str) -> str:
    """Changes when these modules or sub-packages, what they import or a numerical library do.

    It is taken once, as a process goes on running the code that it has imported.
    """
    roots = [file for module in modules for file in _files_of(module)]
    sources = set().union(*(files_used(root, stop_at=RUNNER) for root in roots)) - RUNNER
    return key_of([content_digest(file) for file in sorted(sources)], _versions())


@cache
def _imported(text: bytes) -> tuple[Path, ...]:
    files: list[Path] = []
    for module, names in _IMPORT.findall("\n" + text.decode(errors="replace")):
        files.append(source_of(module))
        if not files[-1].is_file():
            files += (
                f for name in re.findall(r"\w+", names) for f in _files_of(f"{module}.{name}")
            )
    return tuple(files)


def _files_of(module: str) -> Iterator[Path]:
    yield source_of(module)
    yield from source_of(module).with_suffix("").rglob("*.py")


@cache
def _versions() -> list[list[str]]:
    from importlib.metadata import distributions

    return [[found.version for found in distributions(name=name)][:1] for name in NUMERICS]
