"""ELAN's annotation format, with a tier for each task."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from filmgrammar.exports.limits import one_film_in_order
from filmgrammar.exports.markup import DECLARATION, element, fields
from filmgrammar.exports.source import file_url, source_path
from filmgrammar.exports.subtitles import milliseconds
from filmgrammar.exports.wording import Shot, one_line, shots_of, title
from filmgrammar.shots.exported import MARK, note

TIERS = ("shot", "scale", "movement", "direction", "kind")
TIER_TYPE = "default-lt"
DOCUMENT = {
    "AUTHOR": MARK.lower(),
    "DATE": "1970-01-01T00:00:00+00:00",  # one is required, and the same table gives the same file
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
MIME_TYPES = {".mp4": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg"}
_SEAL = re.compile(rb"<!-- unchanged while the rest has the digest (\w+) -->\n")


def write_eaf(table: pd.DataFrame, path: Path) -> None:
    shots = one_film_in_order(shots_of(table))
    slots: list[str] = []
    tiers: dict[str, list[str]] = {tier: [] for tier in TIERS}
    for shot in shots:
        start, end = milliseconds(shot)
        for tier, annotations in tiers.items():
            if (value := title(shot) if tier == "shot" else getattr(shot, tier)) is None:
                continue
            n = len(slots) + 1
            slots.append(
                f'<TIME_SLOT TIME_SLOT_ID="ts{2 * n - 1}" TIME_VALUE="{start}"/>\n'
                f'<TIME_SLOT TIME_SLOT_ID="ts{2 * n}" TIME_VALUE="{end}"/>\n'
            )
            annotations.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" '
                f'TIME_SLOT_REF1="ts{2 * n - 1}" TIME_SLOT_REF2="ts{2 * n}">'
                f"{fields(ANNOTATION_VALUE=one_line(value))}</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
    about = [_about(shot, path.parent) for shot in shots[:1]]
    about.append(element("PROPERTY", str(len(slots)), NAME="lastUsedAnnotationId"))
    document = element(
        "ANNOTATION_DOCUMENT",
        element("HEADER", *about, MEDIA_FILE="", TIME_UNITS="milliseconds"),
        element("TIME_ORDER", *slots),
        *(element("TIER", *tiers[t], TIER_ID=t, LINGUISTIC_TYPE_REF=TIER_TYPE) for t in TIERS),
        element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TIER_TYPE, TIME_ALIGNABLE="true"),
        **DOCUMENT,
    )
    content = f"{DECLARATION}{document}".encode()
    seal = b"<!-- unchanged while the rest has the digest %s -->\n" % _digest(content)
    path.write_bytes(content + seal)


def is_annotated(path: Path) -> bool:
    """Whether the file holds annotations, and is not as it was exported."""
    content = path.read_bytes()
    seal = _SEAL.search(content)
    return b"ANNOTATION" in content and not (seal and seal[1] == _digest(content[: seal.start()]))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:16].encode()


def _about(shot: Shot, folder: Path) -> str:
    """The film's name, and where ELAN finds the film, also after both have moved together."""
    name = element("PROPERTY", note(shot.film), NAME=MARK.lower())
    if shot.source is None:
        return name
    film = source_path(shot.source)
    media = {"MEDIA_URL": one_line(unquote(file_url(film)))}  # ELAN decodes no %20
    media["MIME_TYPE"] = MIME_TYPES.get(film.suffix.lower(), "video/*")
    with suppress(ValueError):  # on another drive
        media["RELATIVE_MEDIA_URL"] = one_line(
            f"./{Path(os.path.relpath(film, folder)).as_posix()}"
        )
    return element("MEDIA_DESCRIPTOR", **media) + name
