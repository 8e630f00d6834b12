import socket

import cv2
import numpy as np
import pytest
import segmentation_models_pytorch as smp
import torch
from skimage import data

from filmgrammar.errors import InputError
from filmgrammar.modalities.segmentation import Segmenter
from filmgrammar.modalities.voc import PERSON, VOC_CLASSES
from filmgrammar.params.segmentation import SegmentationParams
from filmgrammar.weightfile import load_weights, save_weights, shipped

SMALL = {"encoder": "tu-mobilenetv3_small_050", "decoder_channels": (8, 8, 8, 8, 8)}


def small(picture, size=(192, 192)):
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def unet_that_says(name, classes=21):
    unet = smp.Unet(
        SMALL["encoder"], 5, None, decoder_channels=SMALL["decoder_channels"], classes=classes
    )
    state = unet.state_dict()
    state["segmentation_head.0.bias"][VOC_CLASSES.index(name)] = 1000
    return state


@pytest.fixture(scope="module")
def segmenter():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", lambda *_: pytest.fail("reached for the network"))
        return Segmenter(SegmentationParams())


@pytest.mark.parametrize(
    "look",
    [lambda p: p, lambda p: p // 4, lambda p: p[..., [1, 1, 1]]],
    ids=["colour", "dark", "black-and-white"],
)
def test_finds_the_astronaut_and_not_the_wall(segmenter, look):
    person = segmenter(look(small(data.astronaut()))[None]).person[0] / 255
    assert person[30:60, 72:96].mean() > 0.8
    assert person[110:160, 40:100].mean() > 0.6
    assert person[5:40, 120:135].mean() < 0.2


def test_a_cup_is_no_person(segmenter):
    assert (segmenter(small(data.coffee(), (192, 128))[None]).classes == PERSON).mean() < 0.1


@pytest.mark.parametrize("shape", [(2, 81, 192), (1, 192, 107), (1, 1, 1), (1, 3, 50)])
def test_gives_maps_at_any_size(segmenter, shape):
    for maps in segmenter(np.full((*shape, 3), 90, np.uint8)):
        assert maps.shape == shape and maps.dtype == np.uint8


def test_a_picture_does_not_depend_on_its_batch(segmenter):
    pictures = np.stack([small(p) for p in (data.coffee(), data.chelsea(), data.astronaut())] * 3)
    np.testing.assert_allclose(
        segmenter(pictures).person[-1], segmenter(pictures[2:3]).person[0], atol=1
    )


@pytest.mark.parametrize(
    "name, save",
    [
        ("plain.pth", torch.save),
        ("parallel.pt", lambda s, p: torch.save({f"module.{k}": v for k, v in s.items()}, p)),
        (
            "lightning.ckpt",
            lambda s, p: torch.save(
                {"epoch": 3, "state_dict": {f"model.{k}": v for k, v in s.items()}}, p
            ),
        ),
        ("plain.safetensors", lambda s, p: save_weights(p, s, kind="segmentation", card={})),
    ],
)
def test_takes_a_users_unet(tmp_path, name, save):
    save(unet_that_says("sheep"), tmp_path / name)
    segmenter = Segmenter(SegmentationParams(checkpoint=str(tmp_path / name), architecture=SMALL))
    guess = segmenter(np.zeros((1, 40, 60, 3), np.uint8)).classes
    assert (guess == VOC_CLASSES.index("sheep")).all()


def test_a_card_names_its_own_architecture(tmp_path):
    path = tmp_path / "mine.safetensors"
    save_weights(path, unet_that_says("cat"), kind="segmentation", card={"architecture": SMALL})
    found = Segmenter(SegmentationParams(checkpoint=str(path)))(np.zeros((1, 9, 9, 3), np.uint8))
    assert (found.classes == VOC_CLASSES.index("cat")).all()


def spoilt(**changes):
    state = unet_that_says("cat") | {k.replace("__", "."): v for k, v in changes.items()}
    return lambda path: torch.save({k: v for k, v in state.items() if v is not None}, path)


@pytest.mark.parametrize(
    "write, cause",
    [
        (lambda path: None, "no such checkpoint"),
        (lambda path: path.mkdir(), "no such checkpoint"),
        (lambda path: path.touch(), "broken"),
        (lambda path: path.write_text("<html>Not found</html>"), "broken"),
        (lambda path: torch.save(torch.nn.Linear(1, 1), path), "more than weights"),
        (lambda path: torch.save([1, 2], path), "no state dict"),
        (lambda path: torch.save({}, path), "is missing"),
        (lambda path: torch.save(unet_that_says("bird", classes=5), path), r"\(5, 8, 3, 3\), not"),
        (lambda path: spoilt(segmentation_head__0__bias=None)(path), "0.bias is missing"),
        (lambda path: spoilt(extra=torch.ones(1))(path), "extra has no place"),
        (
            lambda path: spoilt(segmentation_head__0__bias=torch.full([21], torch.nan))(path),
            "not finite",
        ),
    ],
)
def test_a_bad_checkpoint_is_named(tmp_path, write, cause):
    write(tmp_path / "mine.pt")
    params = SegmentationParams(checkpoint=str(tmp_path / "mine.pt"), architecture=SMALL)
    with pytest.raises(InputError, match=rf"^segmentation\.checkpoint: .*mine\.pt: .*{cause}"):
        Segmenter(params)


@pytest.mark.parametrize("encoder", ["resnet35", "tu-resnet35"])
def test_an_unknown_encoder_is_named(tmp_path, encoder):
    torch.save({}, tmp_path / "mine.pt")
    params = SegmentationParams(
        checkpoint=str(tmp_path / "mine.pt"), architecture={"encoder": encoder}
    )
    with pytest.raises(InputError, match=r"resnet35.*segmentation\.architecture"):
        Segmenter(params)


def test_the_shipped_card_names_classes_and_sources():
    _, card = load_weights(shipped("segmentation"), kind="segmentation")
    assert card["classes"][PERSON] == "person" and PERSON == 15
    assert card["sources"]
