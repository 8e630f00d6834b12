import huggingface_hub
import numpy as np
import pytest
import timm
import torch
from hypothesis import given
from hypothesis import strategies as st

import scenery
from filmgrammar.errors import InputError
from filmgrammar.frames.record import pictures_at
from filmgrammar.modalities import dinov2, pretrained
from filmgrammar.modalities.encoders import FramingNetwork
from filmgrammar.modalities.features import FeatureEncoder, feature_size
from filmgrammar.modalities.tensors import as_tensors, standardized
from filmgrammar.params.features import FeaturesParams
from filmgrammar.weightfile import load_weights, save_weights, shipped


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)


@pytest.fixture(scope="module", params=["dinov2", "resnet50"])
def encoder(request):
    return FeatureEncoder(FeaturesParams(encoder=request.param))


@pytest.mark.parametrize("shape", [(180, 320), (320, 180), (1, 1), (2, 384), (384, 2)])
def test_any_proportions_give_one_size(encoder, shape):
    features = encoder(noise(1, *shape))
    assert features.shape == (1, feature_size(encoder.params))
    assert features.dtype == np.float16
    assert np.isfinite(features).all()


def test_a_picture_does_not_depend_on_its_batch(encoder):
    pictures = noise(3, 60, 40)
    pictures[0] = 0
    together = encoder(pictures)
    alone = np.concatenate([encoder(picture[None]) for picture in pictures])
    np.testing.assert_allclose(together, alone, atol=0.02, rtol=0.01)
    assert not np.allclose(together[1], together[0], atol=0.1)
    assert encoder(pictures[:0]).shape == (0, feature_size(encoder.params))


@given(st.integers(1, 2000), st.integers(1, 2000))
def test_the_grid_is_bounded_and_keeps_proportions(height, width):
    rows, columns = dinov2.grid_of(height, width)
    assert 1 <= rows <= dinov2.ROWS
    assert 1 <= columns <= dinov2.MOST_COLUMNS
    if 0.2 <= width / height <= 3:
        assert rows == dinov2.ROWS
        assert abs(columns - rows * width / height) <= 0.5 + 1e-9


def test_colour_and_exposure_are_taken_out():
    rgb = noise(126, 224)
    grey = np.rint(rgb @ [0.299, 0.587, 0.114]).astype(np.uint8)[..., None].repeat(3, axis=2)
    seen = dinov2.prepared(rgb, (9, 16))
    np.testing.assert_allclose(dinov2.prepared(grey, (9, 16)), seen, atol=0.01)
    np.testing.assert_allclose(dinov2.prepared(rgb // 2, (9, 16)), seen, atol=0.02)


def test_before_adapting_it_is_the_first_blocks_of_dinov2():
    whole = timm.create_model("vit_small_patch14_dinov2", dynamic_img_size=True).eval()
    whole.load_state_dict(as_tensors(pretrained.read_pretrained(pretrained.DINOV2)))
    whole.blocks = whole.blocks[: dinov2.BLOCKS]
    grey = torch.linspace(0, 1, 28 * 42).view(1, 28, 42)
    with torch.inference_mode():
        expected = whole.forward_features(standardized(grey[:, None]))[:, 0]
        found = FramingNetwork(dinov2.own_weights()).eval().pooled(grey)[:, : dinov2.WIDTH]
    torch.testing.assert_close(found, expected)


def test_adapting_adds_the_product_and_leaves_the_download_alone(tmp_path):
    layer = "encoder.blocks.9.attn.proj"
    before = dinov2.own_weights()[f"{layer}.weight"]
    learnt = {f"{layer}.up": np.ones((384, 2)), f"{layer}.down": np.full((2, 384), 0.25)}
    save_weights(tmp_path / "learnt", learnt, kind="features", card={})
    adapted = dinov2.adapted_weights(tmp_path / "learnt")
    np.testing.assert_array_equal(adapted[f"{layer}.weight"], before + 0.5)
    np.testing.assert_array_equal(dinov2.own_weights()[f"{layer}.weight"], before)


@pytest.mark.parametrize(("sure", "different"), [(0, 1), (1, 3)])
def test_a_sure_middle_frame_stands_for_the_others(sure, different):
    record = scenery.record(scenery.sliding((6, 0)))
    encoder = FeatureEncoder(FeaturesParams(sure=sure))
    features = encoder.of_shot(record)
    assert len(features) == 3
    assert len(np.unique(features, axis=0)) == different
    np.testing.assert_array_equal(features[1:2], encoder(pictures_at(record, [12])))


def test_the_shipped_adaptation_is_for_the_pinned_weights():
    _, card = load_weights(shipped("features"), kind="features")
    assert card["adapts"] == f"{pretrained.DINOV2.repository}@{pretrained.DINOV2.revision}"
    assert card["sources"]


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionError("no route")

    pretrained.fetch(pretrained.DINOV2)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_weights_that_were_fetched_need_no_network(no_network, capsys):
    capsys.readouterr()
    assert pretrained.fetch(pretrained.DINOV2).is_file()
    assert capsys.readouterr().err == ""


def test_a_failed_download_says_what_to_do(no_network, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=r"(?s)no route.*hf download timm/vit_small"):
        FeatureEncoder(FeaturesParams())
    assert "88 MB" in capsys.readouterr().err


def test_a_damaged_download_is_named(monkeypatch, tmp_path):
    (tmp_path / "cut.safetensors").write_bytes(b"half")
    monkeypatch.setattr(pretrained, "fetch", lambda model: tmp_path / "cut.safetensors")
    with pytest.raises(InputError, match=r"(?s)cut\.safetensors.*Delete it"):
        FeatureEncoder(FeaturesParams())
