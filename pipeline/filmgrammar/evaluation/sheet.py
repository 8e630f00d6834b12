"""A picture sheet of test shots as the network sees them, the worst mistakes first."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont, ImageOps

from filmgrammar.files import whole_file
from filmgrammar.frames.record import Record, pictures_at, spread_slots
from filmgrammar.network.inputs import SLOW, VOC_PALETTE

TILE, GAP, TEXT = (224, 126), 6, 240


def write_sheet(
    path: Path, answers: pd.DataFrame, record_of: Callable[[str, int], Record], most: int
) -> None:
    """Confident mistakes lead; then come right answers, the least sure first."""
    wrong = answers.label != answers.guess
    worst = answers.loc[answers.confidence.where(wrong, -answers.confidence).nlargest(most).index]
    step_x, step_y, head = TILE[0] + GAP, TILE[1] + GAP, 30
    views = [_views(record_of(shot.film, shot.shot)) for shot in worst.itertuples()]
    titles = list(views[0])
    sheet = Image.new("RGB", (len(titles) * step_x + TEXT, head + len(worst) * step_y), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for column, title in enumerate(titles):
        draw.text((GAP + column * step_x, GAP), title, "black", font)
    for row, shot in enumerate(worst.itertuples()):
        top = head + row * step_y
        for column, picture in enumerate(views[row].values()):
            tile = ImageOps.pad(Image.fromarray(picture).convert("RGB"), TILE, color="gray")
            sheet.paste(tile, (GAP + column * step_x, top))
        text = (
            f"{shot.film[-26:]}\nshot {shot.shot}\n"
            f"label: {shot.label}\nguess: {shot.guess} ({shot.confidence:.2f})"
        )
        colour = "black" if shot.label == shot.guess else "firebrick"
        draw.text((2 * GAP + len(titles) * step_x, top + GAP), text, colour, font, spacing=8)
    with whole_file(path) as draft:
        sheet.save(draft)


def _views(record: Record) -> dict[str, np.ndarray]:
    """The middle map of each modality that the record holds, beside the frame that it shows."""
    maps = {name: record[name] for name in ("flow", "segmentation", "saliency") if name in record}
    count = len(maps.get("segmentation", maps.get("saliency", [0])))
    middle = {name: found[len(found) // 2] for name, found in maps.items()}
    views = {"frame": pictures_at(record, [spread_slots(record, count)[count // 2]])[0]}
    if "flow" in middle:
        views["flow (hue: direction)"] = _coloured(middle["flow"].astype(np.float32))
    if "segmentation" in middle:
        views["segmentation"] = VOC_PALETTE[middle["segmentation"]]
    if "saliency" in middle:
        views["saliency"] = middle["saliency"]
    return views


def _coloured(flow: np.ndarray) -> np.ndarray:
    """White is still. One scale serves all shots, so that a fast pan looks faster."""
    speed, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1], angleInDegrees=True)
    strength = np.clip(np.arcsinh(speed / SLOW) / 4, 0, 1)
    rgb = cv2.cvtColor(np.dstack([angle, strength, np.ones_like(angle)]), cv2.COLOR_HSV2RGB)
    return (rgb * 255).astype(np.uint8)
