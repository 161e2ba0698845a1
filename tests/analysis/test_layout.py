import numpy as np
import pytest

from newsloom.analysis.layout import fitted


@pytest.mark.parametrize("island", [1, 30, 1000])
def test_a_far_island_does_not_squash_the_rest(island):
    rng = np.random.default_rng(0)
    places = np.vstack([rng.uniform(0, 10, (3000, 2)), rng.uniform(900, 901, (island, 2))])
    found = fitted(places.astype(np.float32))
    assert (np.ptp(found[:3000], axis=0) > 0.85).all()
    assert (found[3000:].min(axis=0) > found[:3000].max(axis=0) + 0.01).all()
    assert (np.diff(found[np.argsort(places[:, 0]), 0]) >= 0).all()


def test_a_map_without_gaps_is_only_stretched():
    places = np.random.default_rng(0).uniform(-3, 5, (5000, 2)).astype(np.float32)
    assert np.allclose(fitted(places), (places + 3) / 8, atol=0.005)


def test_articles_with_no_place_keep_none_and_a_lone_place_is_the_middle():
    found = fitted(np.array([[2, 1], [np.nan, np.nan], [2, 7]], np.float32))
    assert np.array_equal(found, [[0.5, 0], [np.nan, np.nan], [0.5, 1]], equal_nan=True)
