import numpy as np

from filmgrammar.dataset.copies import NEAR, copies


def test_look_alike_clips_are_joined_by_one_pair_each():
    clips = np.random.default_rng(0).integers(-2, 3, (2000, 1, 37)).tolist()
    pairs = copies([*clips, [[100] * 37], []])
    assert len(pairs) == 1999
    assert {film for pair in pairs for film in pair} == set(range(2000))


def test_a_chain_of_copies_is_followed_as_far_as_they_are_near():
    films = [[[offset] + [7] * 36] for offset in (0, 2 * NEAR, NEAR, 3 * NEAR + 1)]
    assert copies(films) == [(0, 2), (2, 1)]
