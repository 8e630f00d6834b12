"""DVC does not look into a folder that is linked from inside `data.films`, but the stages do."""

from pathlib import Path

from ruamel.yaml import YAML

from filmgrammar.video.discover import find_films
from filmgrammar.work.memo import content_digest, key_of


def linked_films(params: Path = Path("params.yaml")) -> bytes:
    """A digest of the study's films if some lie in such a folder."""
    values = YAML(typ="safe").load(params) if params.is_file() else None
    folder = Path((values or {}).get("data", {}).get("films", "films"))
    if not any(path.is_symlink() and path.is_dir() for path in folder.rglob("[!.]*")):
        return b"none"  # DVC warns of an empty file
    films = [film for film in find_films([folder]) if film.path.is_file()]
    return key_of([(film.path.as_posix(), content_digest(film.path)) for film in films]).encode()
