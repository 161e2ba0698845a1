"""Layout, search, word and polarity arithmetic against direct computation and simulation."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import binomtest

from newsloom.analysis import guessing, layout, leanings, ranking
from newsloom.analysis.words import coherence
from tests.planted import planted_counts


def test_coherence_is_mean_npmi():
    counts, _ = planted_counts(articles=150)
    held, words = counts.toarray() > 0, np.array([[0, 1, 2, 3], [0, 41, 82, 123]])

    def npmi(a, b):
        both = np.mean(held[:, a] & held[:, b])
        return np.log(both / held[:, a].mean() / held[:, b].mean()) / -np.log(both) if both else -1

    expected = [np.mean([npmi(*pair) for pair in combinations(own, 2)]) for own in words]
    assert np.allclose(coherence(counts, words), expected)


def test_a_lasso_can_be_concave():
    outline = np.array([[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]], float)
    places = np.array([[2, 0.5], [2, 3], [3.8, 3], [5, 1], [np.nan, np.nan]])
    assert layout.inside(places, outline).tolist() == [True, False, True, False, False]


def test_a_new_article_joins_an_island_and_not_the_sea_between():
    codes = np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1], [1, 0.9], [0, 0], [0, 1]], np.float32)
    places = np.array([[0, 0], [0, 0.1], [9, 9], [9, 9.1], *[[np.nan] * 2] * 3], np.float32)
    placed = layout.place_the_rest(codes, places, np.array([0, 1, 2, 3, 4, 5, 2]))
    assert np.array_equal(placed[:4], places[:4]) and np.abs(placed[4]).max() <= 0.1
    assert np.isnan(placed[5]).all() and np.array_equal(placed[6], placed[2])


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 2)), min_size=1, max_size=400))
def test_a_top_ten_holds_each_familys_best_and_no_copy_twice(groups):
    family, copy = np.array([(own, 3 * own + part) for own, part in groups]).T
    scores = np.random.default_rng(0).random(len(groups))
    rows = ranking.best_of_each_family(scores, family, copy, 10)
    assert len(set(copy[rows])) == len(rows) == min(10, len(set(copy)))
    assert (np.diff(scores[rows]) <= 0).all()
    assert set(pd.Series(scores).groupby(family).max().nlargest(10)) <= set(scores[rows])


def test_wilson_matches_scipy():
    assert guessing.wilson(0.7, 40) == pytest.approx(
        binomtest(28, 40).proportion_ci(method="wilson"), abs=1e-4
    )


def test_templates_cannot_pass_for_skill():
    """Each family has a word of its own and a random label, so there is nothing to learn."""
    family = np.repeat(np.arange(100), 4)
    labels = np.random.default_rng(0).integers(2, size=100)[family]
    features, rows = [sparse.identity(100, np.float32, "csr")[family]], np.arange(400)

    def accuracy(groups):
        folds = guessing.assign_folds(groups, labels)
        return np.mean(
            guessing.out_of_fold(
                guessing.Ridge(features, labels, 2), features, folds, rows, 2
            ).argmax(1)
            == labels
        )

    assert accuracy(rows) > 0.95 and accuracy(family) < 0.62


def test_leanings_find_the_planted_word_among_hundreds_of_idle_ones():
    rng = np.random.default_rng(0)
    first, held = np.arange(200) < 100, rng.random((200, 500)) < 0.2
    held[:, 7] = rng.random(200) < np.where(first, 0.6, 0.1)
    for table in (
        leanings.word_leanings(sparse.csr_matrix(held), first),
        leanings.unit_leanings(held.astype(float), first),
    ):
        assert table.index[table["clear"]].tolist() == [7] and table["low"][7] > 0
