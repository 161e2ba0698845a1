"""Work done in blocks, or by a kernel, against the same done whole by NumPy."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from newsloom import HelmholtzMachine, RBMEncoder
from newsloom.arrays import unit_rows
from newsloom.models import blocks, training
from newsloom.models.compute import threads
from newsloom.models.compute.algebra import product, product_by_transpose, transposed_product
from newsloom.models.weighting import holders, key_words, strongest, tfidf, to_length
from tests.planted import planted_counts


@pytest.fixture(params=range(4))
def counts(request, monkeypatch):
    """With empty rows and a row too long for a block. Every product is shared among threads."""
    monkeypatch.setattr(blocks, "_MOST_ROWS", 7)
    monkeypatch.setattr(blocks, "_MOST_ENTRIES", 40)
    monkeypatch.setattr(threads, "_WORTH_SHARING", 0)
    rng = np.random.default_rng(request.param)
    filled = rng.choice([0, 0.05, 0.3, 1], (60, 1))
    return sparse.csr_matrix((1 + 9 * rng.random((60, 50))) * (rng.random((60, 50)) < filled))


def test_products_match_dense_ones(counts):
    rng, dense = np.random.default_rng(0), counts.toarray()
    by_word, by_row = rng.normal(size=(50, 301)), rng.normal(size=(60, 9))
    assert np.allclose(product(counts, by_word), dense @ by_word)
    turned = product_by_transpose(counts, 0.25, by_word.T.copy(), by_word[0])
    assert np.allclose(turned, (dense - 0.25) @ by_word + by_word[0])
    assert np.allclose(transposed_product(counts, by_row), dense.T @ by_row)


def test_weightings_match_dense_ones(counts):
    dense, idf = counts.toarray(), np.linspace(1, 3, 50)
    weighted = np.where(dense, 1 + np.log(np.maximum(dense, 1)), 0) * idf
    assert np.array_equal(holders(counts), (dense > 0).sum(axis=0))
    assert np.allclose(tfidf(counts, idf).toarray(), unit_rows(weighted))
    assert np.allclose(to_length(counts, 3).toarray() * dense.sum(axis=1)[:, None], 3 * dense)

    def best(rows):
        return rows * (rows >= np.sort(rows, axis=1)[:, [-5]])

    assert np.array_equal(strongest(counts, 5).toarray(), best(dense))
    assert np.allclose(key_words(counts, idf, 5).toarray(), unit_rows(best(weighted)))


@pytest.mark.parametrize("model", [RBMEncoder((16, 4)), HelmholtzMachine(4, steps=4)])
def test_a_large_corpus_is_never_copied(model, monkeypatch):
    monkeypatch.setattr(training, "MOST_ARTICLES", 300)
    few = planted_counts(length=200)[0]
    expected = model.fit(few).transform(few)  # It also compiles, which takes memory of its own.
    many = sparse.vstack([few] * 200, "csr")
    tracemalloc.start()
    try:
        found = model.transform(many)
        model.fit(many)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.allclose(found[-len(expected) :], expected, atol=1e-4)
    assert peak < many.data.nbytes
