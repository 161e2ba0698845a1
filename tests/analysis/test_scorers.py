import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import precision_recall_curve
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from newsloom.analysis import clusters
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.retrieval import RECALLS, Trial, mean_interval, neighbours_kept, table_one
from newsloom.models.helmholtz.topic_count import modularity


def points(seed, rows=60):
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % 3
    return normalize(rng.normal(size=(rows, 6)) + np.eye(6)[labels]), labels


def word_counts():
    rng = np.random.default_rng(0)
    rates = rng.gamma(0.2, size=(3, 200))[np.arange(80) % 3]
    return sparse.csr_matrix(rng.poisson(rates), dtype=np.float32)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_precision_agrees_with_scikit_learns_neighbours(form):
    vectors, labels = points(0)
    nearest = NearestNeighbors(n_neighbors=10, metric="cosine").fit(vectors).kneighbors()[1]
    found = Trial(labels, np.arange(60), np.arange(60)).precision(form(vectors))
    assert found == pytest.approx((labels[nearest] == labels[:, None]).mean(axis=1))


def test_the_curve_agrees_with_scikit_learns():
    vectors, labels = points(1)
    curve = Trial(labels, np.array([0]), np.arange(1, 60)).precision_and_curve(vectors)[1][0]
    precision, recall, _ = precision_recall_curve(labels[1:] == 0, vectors[1:] @ vectors[0])
    assert curve == pytest.approx([precision[recall >= level][-1] for level in RECALLS])


def test_ties_in_a_file_sorted_by_label_score_chance():
    labels = np.repeat([0, 1], [100, 900])
    trial = Trial(labels, np.arange(100), np.arange(1000))
    assert trial.chance() == pytest.approx(99 / 999)
    assert trial.precision(np.zeros((1000, 2))).mean() == pytest.approx(0.1, abs=0.03)


@given(st.lists(st.integers(0, 3), min_size=5, max_size=11))
def test_among_eleven_or_fewer_every_ranking_is_chance(labels):
    labels = np.array(labels)
    trial = Trial.among(labels, np.arange(len(labels)), 100)
    assert trial.precision(points(2, len(labels))[0]) == pytest.approx(trial.chance())


def test_table_one_counts_rises_falls_and_ties():
    (noisy, labels), rows = points(3), np.arange(60)
    perfect = np.eye(3)[labels]
    right = int((Trial(labels, rows, rows).precision(noisy) == 1).sum())
    assert table_one(noisy, perfect, labels, rows).tolist() == [60 - right, 0, right]
    assert table_one(perfect, noisy, labels, rows).tolist() == [0, 60 - right, right]


def test_the_interval_is_students_and_counts_a_group_once():
    values = np.random.default_rng(0).normal(size=25)
    expected = (values.mean(), *stats.ttest_1samp(values, 0).confidence_interval())
    assert mean_interval(values, np.arange(25)) == pytest.approx(expected)
    assert mean_interval(values.repeat(4), np.arange(25).repeat(4)) == pytest.approx(expected)


def test_the_baselines_agree_with_scikit_learns():
    counts = word_counts()
    usual, kept = Baselines(counts), counts[:, np.flatnonzero(counts.getnnz(axis=0) >= 2)]
    theirs = TfidfTransformer(sublinear_tf=True).fit_transform(kept)
    np.testing.assert_allclose(usual.tfidf.toarray(), theirs.toarray(), atol=1e-6)
    np.testing.assert_allclose(usual.counts.toarray(), normalize(kept).toarray(), atol=1e-6)
    axes = normalize(TruncatedSVD(3, algorithm="arpack").fit_transform(theirs))
    np.testing.assert_allclose(usual.lsa(3) @ usual.lsa(3).T, axes @ axes.T, atol=1e-3)


def test_bm25_follows_its_formula():
    counts = sparse.csr_matrix([[2, 1], [1, 0], [0, 5]], dtype=np.float32)
    found, asked = Baselines(counts).bm25()
    idf = np.log(1 + 1.5 / 2.5)
    expected = idf * 5 * 2.5 / (5 + 1.5 * (0.25 + 0.75 * 5 / 3))
    assert (asked @ found.T)[0, 2] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("found", "wrong"),
    [
        ([1, 1, 1, 1, 0, 0], 0),
        ([0, 0, 1, 1, 0, 1], 3),  # one to one, though both clusters are mostly label 0
        ([0, 0, 1, 1, 2, 2], 0),  # more clusters than labels
        ([0, 0, 0, 0, -1, -1], 2),
        ([-1] * 6, 6),
    ],
)
def test_clustering_error(found, wrong):
    labels = np.array([0, 0, 0, 0, 1, 1])
    assert clusters.clustering_error(labels, np.array(found)) == pytest.approx(wrong / 6)


def test_overlaps_and_diversity():
    overlaps = clusters.best_overlaps(np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0]), 3)
    assert overlaps == pytest.approx([2 / 3, 1 / 2, 0])
    assert clusters.diversity(np.array([[1, 2], [2, 3]])) == 0.75


def test_modularity_peaks_at_the_true_division():
    pairs = np.array([[1], [0], [3], [2], [5], [4]])
    divisions = ([0] * 6, [0, 0, 1, 1, 2, 2], range(6))
    found = [modularity(np.array(each), pairs) for each in divisions]
    assert found == pytest.approx([0, 2 / 3, -1 / 6])


def test_a_true_map_keeps_all_neighbours_and_a_shuffled_one_few():
    rng = np.random.default_rng(0)
    circle = normalize(rng.normal(size=(500, 2)))
    assert neighbours_kept(circle, 3 * circle, np.arange(50), 10) == 1
    assert neighbours_kept(circle, rng.permutation(circle), np.arange(50), 10) < 0.1
