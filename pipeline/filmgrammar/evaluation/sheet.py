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
TITLES = ("frame", "flow (hue: direction)", "segmentation", "saliency")


def write_sheet(
    path: Path, answers: pd.DataFrame, record_of: Callable[[str, int], Record], most: int
) -> None:
    """Confident mistakes lead; then come right answers, the least sure first."""
    wrong = answers.label != answers.guess
    worst = answers.loc[answers.confidence.where(wrong, -answers.confidence).nlargest(most).index]
    step_x, step_y, head = TILE[0] + GAP, TILE[1] + GAP, 30
    sheet = Image.new("RGB", (len(TITLES) * step_x + TEXT, head + len(worst) * step_y), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for column, title in enumerate(TITLES):
        draw.text((GAP + column * step_x, GAP), title, "black", font)
    for row, shot in enumerate(worst.itertuples()):
        top = head + row * step_y
        for column, picture in enumerate(_views(record_of(shot.film, shot.shot))):
            tile = ImageOps.pad(Image.fromarray(picture).convert("RGB"), TILE, color="gray")
            sheet.paste(tile, (GAP + column * step_x, top))
        text = (
            f"{shot.film[-26:]}\nshot {shot.shot}\n"
            f"label: {shot.label}\nguess: {shot.guess} ({shot.confidence:.2f})"
        )
        colour = "black" if shot.label == shot.guess else "firebrick"
        draw.text((2 * GAP + len(TITLES) * step_x, top + GAP), text, colour, font, spacing=8)
    with whole_file(path) as draft:
        sheet.save(draft)


def _views(record: Record) -> list[np.ndarray]:
    flow, classes, saliency = (record[name] for name in ("flow", "segmentation", "saliency"))
    slot = spread_slots(record, len(classes))[len(classes) // 2]
    return [
        pictures_at(record, [slot])[0],
        _coloured(flow[len(flow) // 2].astype(np.float32)),
        VOC_PALETTE[classes[len(classes) // 2]],
        saliency[len(saliency) // 2],
    ]


def _coloured(flow: np.ndarray) -> np.ndarray:
    """White is still. One scale serves all shots, so that a fast pan looks faster."""
    speed, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1], angleInDegrees=True)
    strength = np.clip(np.arcsinh(speed / SLOW) / 4, 0, 1)
    rgb = cv2.cvtColor(np.dstack([angle, strength, np.ones_like(angle)]), cv2.COLOR_HSV2RGB)
    return (rgb * 255).astype(np.uint8)
