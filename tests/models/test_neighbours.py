import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from newsloom.arrays import unit_rows
from newsloom.models.lsa import lsa
from newsloom.models.neighbours import dense_neighbours, sparse_neighbours
from newsloom.models.weighting import inverse_frequencies, tfidf
from tests.planted import planted_counts


def best_cosines(vectors, count, rows=slice(None)):
    cosines = vectors[rows] @ vectors.T
    cosines[np.arange(len(cosines)), np.arange(len(vectors))[rows]] = -2
    return -np.sort(-cosines, axis=1)[:, :count]


@given(st.integers(2, 300), st.integers(1, 12), st.integers(0, 99))
def test_dense_search_is_exact_for_small_sets(size, count, seed):
    points, count = np.random.default_rng(seed).normal(size=(size, 5)), min(count, size - 1)
    ids, cosines = dense_neighbours(points, count)
    units = unit_rows(points)
    assert np.allclose(cosines, best_cosines(units, count), atol=1e-5)
    assert np.allclose(cosines, np.einsum("nd,nkd->nk", units, units[ids]), atol=1e-5)


def test_search_by_cells_finds_nearly_all_true_neighbours():
    rng = np.random.default_rng(0)
    points = unit_rows(
        rng.normal(size=(60, 16))[rng.integers(60, size=15_000)]
        + 0.5 * rng.normal(size=(15_000, 16))
    )
    _, cosines = dense_neighbours(points, 10)
    tenth = best_cosines(points, 10, slice(300))[:, -1:]
    assert np.mean(cosines[:300] >= tenth - 1e-5) > 0.97


def test_tfidf_sparse_search_and_lsa_match_their_references():
    from sklearn.feature_extraction.text import TfidfTransformer

    counts, _ = planted_counts(articles=200)
    vectors = tfidf(counts, inverse_frequencies(counts))
    dense = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()
    assert np.allclose(vectors.toarray(), dense, atol=1e-6)
    assert np.allclose(sparse_neighbours(vectors, 5)[1], best_cosines(dense, 5), atol=1e-5)
    strengths = np.linalg.norm(lsa(vectors, 4, np.random.default_rng(0)), axis=0)
    assert np.allclose(strengths, np.linalg.svd(dense, compute_uv=False)[:4], rtol=1e-3)


def test_an_article_that_shares_no_word_has_no_sparse_neighbours():
    assert (sparse_neighbours(sparse.identity(4, np.float32, "csr"), 2)[0] == -1).all()
