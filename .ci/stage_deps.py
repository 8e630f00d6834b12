"""Write into dvc.yaml the source files that each stage imports. With --check, only compare."""

import io
import sys
from pathlib import Path

from ruamel.yaml import YAML

from filmgrammar.work.code import PACKAGE, files_used

ROOT = PACKAGE.parent.parent
PIPELINE = ROOT / "dvc.yaml"
CHECKS = PACKAGE / "study" / "preflight.py"  # changes no output
ALL_PARAMS = PACKAGE / "study" / "params.py"  # imports every section, only to check it


def sources(stage: str) -> list[str]:
    script = ROOT / "stages" / f"{stage}.py"
    used = files_used(script, stop_at=[CHECKS, ALL_PARAMS]) - {script, CHECKS}
    used |= set((PACKAGE / "params").glob(f"{stage}.py"))
    return [path.relative_to(ROOT).as_posix() for path in (script, *sorted(_folded(used)))]


def _folded(files: set[Path]) -> set[Path]:
    """A folder in place of its files, where all of them are used."""
    folders = {
        folder
        for folder in {file.parent for file in files}
        if all(file in files or file.name == "__init__.py" for file in folder.rglob("*.py"))
    }
    return folders | {file for file in files if file.parent not in folders}


def is_source(dep: str) -> bool:
    return dep.startswith(("stages/", "pipeline/")) and "/weights/" not in dep


def main() -> None:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 96, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    pipeline, stale = yaml.load(PIPELINE), []
    for name, stage in pipeline["stages"].items():
        deps = stage.get("do", stage)["deps"]
        if [dep for dep in deps if is_source(dep)] != (wanted := sources(name)):
            stale.append(name)
            kept = [dep for dep in deps if not is_source(dep)]
            deps.clear()
            deps.extend(kept + wanted)
    if stale and "--check" in sys.argv:
        sys.exit(f"dvc.yaml: the imports of {', '.join(stale)} have changed. Run `make deps`.")
    if stale:
        yaml.dump(pipeline, text := io.StringIO())
        PIPELINE.write_text("".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines()))


if __name__ == "__main__":
    main()
