"""Queued and --temp experiments run in a copy of the study, which has only what git tracks."""

import shutil
from pathlib import Path

from filmgrammar.study.git import git


def workspace() -> Path | None:
    """The study that the working folder is an experiment's copy of, if it is one."""
    return next((above.parent for above in Path.cwd().parents if above.name == ".dvc"), None)


def bring_untracked() -> None:
    """Give an experiment's copy the study's films, and its labels that are not yet in git.

    What git ignores is linked. The rest is copied, because DVC commits it with the experiment.
    """
    if not (study := workspace()):
        return
    from filmgrammar.study.params import Params  # slow to import, and seldom needed here

    places = [path for _, path in Params.load().data if isinstance(path, Path)]
    inside = [path for path in places if not path.is_absolute() and ".." not in path.parts]
    for which, bring in ((["--ignored"], Path.symlink_to), ([], _copy_from)):
        untracked = ["--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard"]
        names = git(study, *untracked, *which, "--", *inside).split("\0")[:-1] if inside else []
        for path in map(Path, names):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                bring(path, study / path)


def _copy_from(path: Path, source: Path) -> None:
    shutil.copyfile(source, path)
