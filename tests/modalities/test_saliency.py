import socket

import cv2
import numpy as np
import pytest
import torch
from skimage import data

from filmgrammar.errors import InputError
from filmgrammar.modalities.saliency.estimate import SaliencyEstimator
from filmgrammar.modalities.saliency.r3net import R3Net
from filmgrammar.params.saliency import SaliencyParams
from filmgrammar.weightfile import shipped

SMALL = {"encoder": "mobilenetv3_small_050", "width": 4, "refinements": 2}


@pytest.fixture(scope="module")
def estimator():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", lambda *_: pytest.fail("reached for the network"))
        return SaliencyEstimator(SaliencyParams())


def horse_on_grass(left):
    mask = np.zeros((90, 160), bool)
    mask[15:75, left : left + 72] = cv2.resize(np.uint8(~data.horse()), (72, 60)) > 0
    grass = cv2.resize(data.grass(), (160, 90), interpolation=cv2.INTER_AREA)[..., None]
    return np.where(mask[..., None], (70, 35, 20), grass * (0.8, 1.2, 0.6)).astype(np.uint8), mask


@pytest.mark.parametrize("left", [10, 80])
def test_finds_the_subject_where_it_stands(estimator, left):
    picture, mask = horse_on_grass(left)
    found = estimator(picture[None])[0] > 127
    assert (found & mask).sum() / (found | mask).sum() > 0.65


@pytest.mark.parametrize("shape", [(2, 67, 160), (1, 160, 91), (1, 1, 1)])
def test_takes_any_size(estimator, shape):
    maps = estimator(np.zeros((*shape, 3), np.uint8))
    assert maps.shape == shape and maps.dtype == np.uint8


def test_a_picture_does_not_depend_on_its_batch(estimator):
    pictures = np.stack([horse_on_grass(left)[0] for left in range(0, 80, 5)])
    np.testing.assert_allclose(estimator(pictures)[-1], estimator(pictures[-1:])[0], atol=1)


def test_each_refinement_gives_a_map_at_quarter_size():
    maps = R3Net(**SMALL).eval()(torch.zeros(1, 3, 64, 96))
    assert [tuple(logits.shape) for logits in maps] == [(1, 1, 16, 24)] * 3


def test_takes_a_users_state_dict_if_params_describe_it(tmp_path):
    state = R3Net(**SMALL).state_dict()
    state["first.bias"][:] = 1000
    torch.save(state, path := tmp_path / "mine.pth")
    estimator = SaliencyEstimator(SaliencyParams(checkpoint=str(path), architecture=SMALL))
    assert (estimator(np.zeros((1, 40, 60, 3), np.uint8)) == 255).all()
    with pytest.raises(InputError, match=r"^saliency\.checkpoint: .*saliency\.architecture"):
        SaliencyEstimator(SaliencyParams(checkpoint=str(path)))


def test_another_networks_weights_are_refused():
    with pytest.raises(InputError, match=r"^saliency\.checkpoint: .*holds segmentation weights"):
        SaliencyEstimator(SaliencyParams(checkpoint=str(shipped("segmentation"))))
