"""data/masks/{voc2007,coco,people,duts}, data/stills -> out/segmentation.safetensors"""

import zlib
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from filmgrammar.device import best_device
from filmgrammar.files import whole_file
from filmgrammar.modalities.tensors import as_tensor, standardized
from filmgrammar.modalities.unet import build_unet
from filmgrammar.modalities.voc import PERSON, VOC_CLASSES
from filmgrammar.params.section import Section
from filmgrammar.params.segmentation import SegmentationArchitecture
from filmgrammar.weightfile import save_weights
from recipes.loop import Schedule, fit, read_settings
from recipes.masked import VOID, Masked, graded, read_rgb, read_voc, reframed
from recipes.segmentation.teacher import Teacher, TeacherSettings

DATA = Path("data")
LONG_SIDE = 256
SOURCES = [
    "Encoder: timm's mobilenetv3_large_100.ra_in1k (Apache-2.0), pretrained on ImageNet-1k.",
    "Pictures and masks: parts of PASCAL VOC 2007, COCO, CCP and NPRportrait. COCO's masks are"
    " CC BY 4.0; the pictures remain their owners', and the sets are published for research.",
    "Pictures with model-made masks: film stills (Naazaninmn/MovieShotClassification,"
    " Cuperino/Tensorflow-Camera-Shot-Classificators, ahuang1900/CinemaNet; under their owners'"
    " copyright) and part of DUTS-TR (for research), masked by a head on DINOv2-small"
    " (Apache-2.0).",
]


class Settings(Section):
    seed: int
    teacher: TeacherSettings
    architecture: SegmentationArchitecture
    views: list[tuple[int, int]]
    shares: dict[str, float]
    schedule: Schedule


def read_small(path: Path) -> np.ndarray:
    rgb = read_rgb(path)
    scale = min(1.0, LONG_SIDE / max(rgb.shape))
    return cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def close_view(rng: np.random.Generator, item: Masked, size: tuple[int, int]) -> Masked:
    """Nearer to the upper part of a person, as films mostly are."""
    rows, columns = np.nonzero(item.mask == PERSON)
    chosen = int(len(rows) * rng.uniform(0, 0.4))
    return reframed(rng, item, size, rng.uniform(1.2, 2.6), (columns[chosen], rows[chosen]))


def taught(settings: Settings, known: list[Masked]) -> dict[str, list[Masked]]:
    """The stills and some of DUTS, with the teacher's masks, which are kept for a rerun."""
    paths = {
        "stills": sorted(DATA.glob("stills/*/*/*.jpg")),
        "duts": sorted(DATA.glob("masks/duts/*.jpg"), key=lambda p: zlib.crc32(p.name.encode())),
    }
    del paths["duts"][settings.teacher.duts_pictures :]
    pictures = {name: [read_small(path) for path in group] for name, group in paths.items()}
    everything = [rgb for group in pictures.values() for rgb in group]
    key = zlib.crc32(f"{settings.seed} {settings.teacher.model_dump_json()}".encode())
    for array in [*everything, *(item.mask for item in known)]:
        key = zlib.crc32(array.tobytes(), key)
    kept = Path(f"work/teacher-masks-{key:08x}.npz")
    if not kept.exists():
        rng = np.random.default_rng(settings.seed)
        close = [close_view(rng, item, (168, 238)) for item in known if PERSON in item.mask]
        teacher = Teacher(settings.teacher)
        teacher.learn(known + [Masked(graded(rng, v.rgb), v.mask) for v in close], settings.seed)
        with whole_file(kept) as draft:
            np.savez_compressed(draft, *teacher.masks(everything))
    with np.load(kept) as file:
        masks = (file[f"arr_{index}"] for index in range(len(everything)))
        return {name: [Masked(p, next(masks)) for p in group] for name, group in pictures.items()}


def draw_view(rng: np.random.Generator, item: Masked, size: tuple[int, int]) -> Masked:
    if rng.random() < 0.15 and PERSON in item.mask:
        view = close_view(rng, item, size)
    else:
        view = reframed(rng, item, size, zoom=np.exp(rng.uniform(-0.2, 0.45)))
    return Masked(graded(rng, view.rgb), view.mask) if rng.random() < 0.7 else view


def mask_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy, and a soft IoU of the person class, which shot scale hangs on."""
    log_chances = logits.log_softmax(1)
    guess, person = log_chances[:, PERSON].exp() * (truth != VOID), truth == PERSON
    both = (guess * person).sum()
    iou = (both + 1) / (guess.sum() + person.sum() - both + 1)
    return F.nll_loss(log_chances, truth, ignore_index=VOID) + 0.5 * (1 - iou)


def main() -> None:
    settings = read_settings("segmentation", Settings)
    torch.manual_seed(settings.seed)
    device = best_device()
    voc, coco, people = (
        read_voc(DATA / "masks" / n, "train") for n in ("voc2007", "coco", "people")
    )
    pools = {"masks": voc + coco, "people": people, **taught(settings, voc + coco + people)}
    torch.manual_seed(settings.seed)
    network = build_unet(**settings.architecture.model_dump(), pretrained=True)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def loss_of_batch(rng: np.random.Generator) -> Tensor:
        size = settings.views[rng.integers(len(settings.views))]
        names = rng.choice(
            list(settings.shares), settings.schedule.batch, p=list(settings.shares.values())
        )
        views = [draw_view(rng, pools[n][rng.integers(len(pools[n]))], size) for n in names]
        logits = network(standardized(as_tensor(np.stack([v.rgb for v in views]), device)))
        stride = size[0] // logits.shape[2]
        row, column = rng.integers((stride - 1) // 2, stride // 2 + 1, 2)  # a cell's middle
        truth = np.stack([view.mask[row::stride, column::stride] for view in views])
        return mask_loss(logits, torch.from_numpy(truth).to(device).long())

    resume_file = Path("work/segmentation.pt")
    fit(network, loss_of_batch, settings, settings.schedule, settings.seed, resume_file)
    card = {
        "architecture": settings.architecture.model_dump(),
        "classes": VOC_CLASSES,
        "sources": SOURCES,
    }
    weights, path = network.cpu().state_dict(), Path("out/segmentation.safetensors")
    save_weights(path, weights, kind="segmentation", card=card, half=True)


if __name__ == "__main__":
    main()
