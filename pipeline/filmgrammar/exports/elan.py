"""ELAN's annotation format, with a tier for each task."""

import hashlib
import mimetypes
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import pandas as pd
from pympi import Elan

from filmgrammar.exports.limits import one_film_in_order
from filmgrammar.exports.source import file_url, source_path
from filmgrammar.exports.subtitles import milliseconds
from filmgrammar.exports.wording import one_line, shots_of, title
from filmgrammar.shots.exported import MARK, note

LABEL_TIERS = ("scale", "movement", "direction", "kind")
SEAL = "filmgrammar-seal"
NO_DATE = "1970-01-01T00:00:00+00:00"  # a date is required, and the same table gives the same file


def write_eaf(table: pd.DataFrame, path: Path) -> None:
    shots = one_film_in_order(shots_of(table))
    document = Elan.Eaf(author=MARK.lower())
    document.adocument["DATE"] = NO_DATE
    document.header |= {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}
    document.remove_tier("default")
    for tier in ("shot", *LABEL_TIERS):
        document.add_tier(tier)
    for shot in shots:
        values = {"shot": title(shot)} | {tier: getattr(shot, tier) for tier in LABEL_TIERS}
        for tier, value in values.items():
            if value is not None:
                document.add_annotation(tier, *milliseconds(shot), one_line(value))
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    if shots:
        document.add_property(MARK.lower(), note(film=shots[0].film))
    if shots and shots[0].source:
        film, relative = source_path(shots[0].source), None
        with suppress(ValueError):  # on another drive
            relative = "./" + quote(Path(os.path.relpath(film, path.parent)).as_posix())
        kind = mimetypes.MimeTypes().guess_type(film.name)[0] or "video/*"
        document.add_linked_file(file_url(film), relative, kind)
    document.add_property(SEAL, _seal(Elan.to_adocument(document)))
    path.write_bytes(
        ElementTree.tostring(Elan.to_adocument(document), "UTF-8", xml_declaration=True)
    )


def is_annotated(path: Path) -> bool:
    """Whether the file holds annotations other than those that were exported to it."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError:
        return b"ANNOTATION" in path.read_bytes()
    return root.findtext(f"HEADER/PROPERTY[@NAME='{SEAL}']") != _seal(root)


def _seal(root: ElementTree.Element) -> str:
    times = [slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")]
    tiers = [
        (tier.get("TIER_ID"), [value.text for value in tier.iter("ANNOTATION_VALUE")])
        for tier in root.iter("TIER")
    ]
    return hashlib.sha256(ascii((times, tiers)).encode()).hexdigest()[:16]
