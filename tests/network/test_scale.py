from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from skimage import data

from filmgrammar.classes import SCALES
from filmgrammar.modalities.features import FeatureEncoder, feature_size
from filmgrammar.network.checkpoint import load_model
from filmgrammar.network.scale_branch import ScaleBranch
from filmgrammar.params.features import FeaturesParams
from filmgrammar.render.figures import draw_figure
from filmgrammar.weightfile import shipped
from recipes.features import pictures, staging, views
from recipes.ordered import ordered_loss
from recipes.scale.head import guessing_network


@pytest.mark.parametrize("encoder", ["dinov2", "resnet50"])
def test_the_branch_takes_any_number_of_frames(encoder):
    params = FeaturesParams(encoder=encoder)
    branch = ScaleBranch(params)
    one = torch.rand(2, 1, feature_size(params), generator=torch.manual_seed(0)).half()
    assert branch(one).shape == (2, branch.width)
    torch.testing.assert_close(branch(one.expand(-1, 5, -1)), branch(one))
    assert branch(torch.zeros_like(one)).isfinite().all()


@pytest.fixture(scope="module")
def chances():
    encode, (network, _) = FeatureEncoder(FeaturesParams()), load_model(shipped("scale"), "scale")
    return lambda rgb: network.probabilities({"features": torch.tensor(encode(rgb[None])[None])})[0]


@pytest.fixture(scope="module")
def drawn_figure(chances):
    """Its chances when framed as CU, MCU, MS and LS."""
    rng = np.random.default_rng(7)
    figure, sky = draw_figure(rng).rgba, np.full((90, 160, 3), 190, np.uint8)
    sky[60:] = 110
    return torch.stack([chances(staging.staged(rng, sky, figure, h)) for h in (1.3, 2.4, 4.5, 11)])


def test_the_shipped_model_follows_a_drawn_figure_from_near_to_far(drawn_figure):
    assert (drawn_figure @ torch.arange(6.0)).diff().min() > 0
    assert [SCALES[i] for i in drawn_figure.argmax(dim=1)[2:]] == ["MS", "LS"]


@pytest.mark.xfail(reason="close views of flat drawn figures lean one class too far")
def test_the_shipped_model_names_close_views_of_a_drawn_figure(drawn_figure):
    assert [SCALES[i] for i in drawn_figure.argmax(dim=1)[:2]] == ["CU", "MCU"]


@pytest.mark.parametrize(
    ("scale", "area"),
    [("ECU", np.s_[85:125, 190:262]), ("CU", np.s_[20:210, 60:400]), ("MCU", np.s_[:380])],
)
def test_the_shipped_model_names_crops_of_a_portrait(chances, scale, area):
    assert SCALES[chances(data.astronaut()[area]).argmax()] == scale


def test_the_head_passes_on_the_mean_guess_of_the_frames():
    torch.manual_seed(0)
    features = torch.randn(4, 3, feature_size(FeaturesParams()))
    guesses = features[..., -len(SCALES) :].softmax(dim=2)
    features[..., -len(SCALES) :] = guesses
    found = guessing_network().probabilities({"features": features})
    torch.testing.assert_close(found, guesses.mean(dim=1), atol=0.01, rtol=0)


def test_a_far_miss_costs_more_than_a_near_one():
    guesses = 4 * torch.eye(6)[[2, 3, 5]]
    right, near, far = ordered_loss(guesses, torch.eye(6)[[2, 2, 2]])
    assert right < near < far


def test_a_label_on_a_border_is_shared_and_others_are_not():
    assert views.target_of(views.HEADS[5])[2:4] == pytest.approx([0.5, 0.5], abs=0.01)
    for place in range(len(SCALES)):
        assert views.target_of(views.HEADS[2 * place])[place] > 0.9


def test_a_tighter_crop_has_a_closer_label():
    item = pictures.Labelled(np.zeros((200, 300, 3), np.uint8), 3.0, Path("stills/a/b.jpg"))
    rng = np.random.default_rng(0)
    crops = sorted((views.cropped(rng, item) for _ in range(200)), key=lambda crop: len(crop[0]))
    assert [SCALES[crops[end][1].argmax()] for end in (0, -1)] == ["MCU", "MS"]


def test_the_encoder_has_labels_for_no_film_and_no_held_out_still():
    labels = pd.read_csv(Path(pictures.__file__).with_name("labels.csv"))
    assert labels.file.is_unique
    assert labels.file.str.match(r"stills/(cinemanet|hoha)/|masks/(coco|voc2007|duts)/").all()
    assert set(labels.scale.dropna().map(pictures.place_of)) == set(np.arange(11) / 2)
