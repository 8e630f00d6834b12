"""work/stamps/<stage>: the files that each recipe runs, so that DVC reruns it when they change."""

import re
from pathlib import Path

from ruamel.yaml import YAML

from filmgrammar.work.code import PACKAGE, RUNNER, files_used
from filmgrammar.work.memo import read_digest

PROJECT = Path(__file__).parents[1]
STAMPS = Path("work/stamps")


def recipe_files(module: str) -> set[Path]:
    """The recipe's own source, and that of the other recipes that it imports."""
    found, waiting = set(), [module]
    while waiting:
        place = PROJECT.joinpath(*waiting.pop().split("."))
        if (
            file := place / "__main__.py" if place.is_dir() else place.with_suffix(".py")
        ) not in found:
            found.add(file)
            waiting += re.findall(r"(?m)^ *from (recipes\.[\w.]+) import", file.read_text("utf-8"))
    return found


def stamp(module: str) -> str:
    own = recipe_files(module)
    library = set().union(*(files_used(file, stop_at=RUNNER) for file in own)) - own - RUNNER
    names = {file.relative_to(PROJECT): file for file in own}
    names |= {file.relative_to(PACKAGE.parent): file for file in library}
    return "".join(f"{name.as_posix()} {read_digest(names[name])}\n" for name in sorted(names))


def main() -> None:
    STAMPS.mkdir(parents=True, exist_ok=True)
    for name, stage in YAML(typ="safe").load(PROJECT / "dvc.yaml")["stages"].items():
        (STAMPS / name).write_text(stamp(stage["cmd"].removeprefix("python -m ")), "utf-8")


if __name__ == "__main__":
    main()
