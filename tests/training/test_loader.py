import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filmgrammar.dataset.selection import Records
from filmgrammar.network.inputs import shot_inputs
from filmgrammar.training import loader
from filmgrammar.training.loader import Draws, Shots, plain_batches
from made_studies import small_params


@given(st.integers(1, 200), st.integers(1, 40), st.integers(1, 5), st.sampled_from([None, 3]))
def test_the_processes_together_draw_every_shot_once(shots, size, processes, seed):
    films = pd.Series(np.arange(shots) % 40)
    shares = [Draws(films, size, seed, (rank, processes)) for rank in range(processes)]
    drawn = sorted(draw for share in shares for batch in share for draw in batch)
    assert [row for row, _ in drawn] == list(range(shots))
    assert drawn == sorted(draw for batch in Draws(films, size, seed) for draw in batch)
    assert all(len(share) == len(list(share)) for share in shares)
    assert max(map(len, shares[0].batches())) <= size
    if seed:  # or one would wait for ever for another's gradients
        assert len(set(map(len, shares))) == 1


def test_each_epoch_has_its_own_repeatable_order():
    draws = Draws(pd.Series(np.arange(50) % 40), 8, seed=3)
    first = list(draws)
    assert first == list(draws)
    draws.epoch += 1
    assert list(draws) != first


def test_training_and_analysis_feed_the_network_alike(manifest):
    blueprint = small_params().blueprint("movement")
    inputs, _ = next(plain_batches(manifest, blueprint, 4))
    alone = shot_inputs(Records(blueprint.reads)("film-0", 3), blueprint)
    assert inputs.keys() == alone.keys() == {"frame", "flow", "camera"}
    for name, batch in inputs.items():
        np.testing.assert_allclose(batch[2], alone[name], atol=1e-6)


@pytest.mark.parametrize("kept_bytes", [0, 2**20])
@pytest.mark.parametrize("random_frames", [True, False])
def test_frames_are_drawn_only_when_asked(manifest, monkeypatch, random_frames, kept_bytes):
    monkeypatch.setattr(loader, "KEPT_BYTES", kept_bytes)
    shots = Shots(manifest, small_params().blueprint("movement"), random_frames=random_frames)
    middle = shots[[(0, None)]].inputs["frame"]
    clips = shots[[(0, seed) for seed in range(60)]].inputs["frame"]
    assert len(clips.unique(dim=0)) == (9 if random_frames else 1)
    assert any(clip.equal(middle[0]) for clip in clips)


def test_params_inputs_and_cards_need_no_torch():
    names = "network.inputs", "network.card", "study.params", "training.preflight"
    code = "".join(f"import filmgrammar.{name}\n" for name in names)
    subprocess.run(
        [sys.executable, "-c", f"{code}import sys\nsys.exit('torch' in sys.modules)"], check=True
    )
