"""Where label files lie: settled labels in the folder, each round under `rounds/NAME`."""

from pathlib import Path

from filmgrammar.errors import InputError

ROUNDS = "rounds"
# The last three are listed so that they are refused by name, not passed over in silence.
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


def label_files(folder: Path) -> dict[Path, str]:
    """Each label file outside the rounds, with the film that it is named after."""
    found = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
        in_round = len(parts) > 2 and parts[0] == ROUNDS
        is_note = path.suffix.lower() == ".txt" and path.stem.lower() in ("readme", "notes")
        if path.suffix.lower() in SUFFIXES and not (hidden or in_round or is_note or path.is_dir()):
            found[path] = "/".join((*parts[:-1], path.stem))
    return found


def round_folders(folder: Path) -> dict[str, Path]:
    rounds = sorted((folder / ROUNDS).glob("[!.]*"))
    return {path.name: path for path in rounds if path.is_dir()}


def round_folder(folder: Path, name: str) -> Path:
    if not name or not all(letter.isalnum() or letter in "-_" for letter in name):
        raise InputError(f'A round can\'t be named "{name}". Use letters, digits, - and _.')
    return folder / ROUNDS / name
