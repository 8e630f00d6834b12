"""Making a study: the checkout's pipeline, run by the installed package in a user's folder."""

import getpass
import hashlib
import re
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.study.git import git
from filmgrammar.study.stamps import PROJECT

PIPELINE = "dvc.yaml"
AS_IN_THE_CHECKOUT = (
    *("params.yaml", "params.paper.txt", ".dvc/config", ".dvc/.gitignore"),
    *(".dvcignore", ".gitignore", "films/.gitignore", "checkpoints/.gitignore"),
)
BLANKS = {"labels/.gitkeep": "", "edits/.gitkeep": "", "splits.csv": "film,split,source,genre\n"}
MADE_BY = "# Made by `filmgrammar init`, from stages of revision "


def make_study(folder: Path) -> None:
    """Write the files that the folder lacks, and commit those and no others."""
    if not shutil.which("git"):
        raise InputError("git is not installed, and a study needs it. Install it, and try again.")
    files = study_files()
    _refuse_clashes(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ".git").exists() and not git(folder, "ls-files", check=False):
        git(folder, "init", "--quiet")
    _name_an_author(folder)

    written, kept = [], []
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        try:
            with (folder / name).open("xb") as file:
                file.write(text.encode())
            written.append(name)
        except FileExistsError:
            kept.append(name)
    if kept:
        say(f"Kept as they were: {', '.join(kept)}")
    if written:
        git(folder, "add", "--force", "--", *written)
        if git(folder, "diff", "--cached", "--name-only", "--", *written):
            git(folder, "commit", "--message", "Set up a filmgrammar study", "--", *written)
        say(f"Wrote and committed: {', '.join(written)}")


def study_files() -> dict[str, str]:
    copied = {
        name: re.sub(r"(?m)^/pretrain.*\n", "", (PROJECT / name).read_text("utf-8"))
        for name in AS_IN_THE_CHECKOUT
    }
    return {PIPELINE: study_pipeline(), **copied, **BLANKS}


def study_pipeline() -> str:
    """The checkout's dvc.yaml, for a folder that holds no code.

    DVC can't watch an installed package from there, so the stamps are written on every run.
    """
    text = (PROJECT / PIPELINE).read_text("utf-8")
    text = text.replace("python -m stages.", "filmgrammar stage ")
    text = text.replace("deps: [pipeline/filmgrammar, stages]", "always_changed: true")
    return f"{MADE_BY}{hashlib.sha256(text.encode()).hexdigest()[:8]}\n{text}"


def warn_if_outdated() -> None:
    """An upgrade may add a stage or an input, and a study's dvc.yaml is its owner's to replace."""
    own = Path(PIPELINE).read_text("utf-8").partition("\n")[0]
    if own.startswith(MADE_BY) and own != study_pipeline().partition("\n")[0]:
        say(
            f"warning: {PIPELINE} was made by another version of filmgrammar, whose stages "
            f"differ. Move it aside, and run `filmgrammar init .` for this version's."
        )


def _refuse_clashes(folder: Path, files: dict[str, str]) -> None:
    """DVC deletes a stage's outputs before it runs, so none may be someone's own file."""
    advice = "Move it, or make the study in another folder."
    for name in files:
        for above in (folder / name).parents:
            if above.exists() and not above.is_dir():
                raise InputError(f"{above}: is a file, where a study needs a folder. {advice}")
    if any(_runs_our_stages(folder / name) for name in (PIPELINE, "dvc.lock")):
        return
    if (folder / PIPELINE).exists():
        raise InputError(f"{folder / PIPELINE}: holds another pipeline. {advice}")
    if (params := folder / "params.yaml").exists():
        from filmgrammar.study.params import Params  # slow to import, and seldom needed here

        try:
            Params.load(params)
        except InputError as error:
            raise InputError(f"{error}\nIs this file another project's? {advice}") from error
    for stage in YAML(typ="safe").load(files[PIPELINE])["stages"].values():
        stage = stage.get("do", stage)
        for output in (*stage.get("outs", ()), *stage.get("metrics", ())):
            path = output if isinstance(output, str) else next(iter(output))
            for taken in folder.glob(re.sub(r"\$\{.*?\}", "*", path)):
                raise InputError(f"{taken}: `dvc repro` would write over this. {advice}")


def _runs_our_stages(path: Path) -> bool:
    return path.is_file() and b"data/stamps" in path.read_bytes()


def _name_an_author(folder: Path) -> None:
    """Git refuses to commit without a name and an address. A stand-in holds for this study."""
    user = getpass.getuser()
    for key, stand_in in {"user.name": user, "user.email": f"{user}@localhost"}.items():
        if not git(folder, "config", key, check=False).strip():
            git(folder, "config", key, stand_in)
            say(f"git has no {key}, so this study uses {stand_in}. Change it: git config {key} ...")
