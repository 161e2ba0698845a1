"""Self-training, the labels' correction and the category guesses, against oracles."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from newsloom.analysis import guessing, tone


def planted(size, signal, seed=0):
    """Leans that follow the labels by `signal`, and a word for each label among idle ones."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=size)
    leans = (signal * (1 - 2 * labels) + rng.normal(0, 0.3, size)).astype(np.float32)
    held = rng.random((size, 40)) < 0.1
    held[:, :2] = (np.eye(2, dtype=bool)[labels]) & (rng.random((size, 1)) < 0.6)
    words = sparse.csr_matrix(held, dtype=np.float32)
    return tone.ToneFeatures.with_leans([words], leans), labels, leans


def accuracy(features, labels, taught):
    learner = tone.Correction(guessing.rows_of(features, np.arange(taught)), labels[:taught], 2)
    guesses = learner.fit(np.ones(taught, bool)).probabilities(features).argmax(axis=1)
    return np.mean(guesses[500:] == labels[500:])


@pytest.mark.parametrize("seed", range(5))
def test_a_few_labels_do_not_spoil_the_start_and_many_improve_it(seed):
    features, labels, leans = planted(3000, 0.25, seed)
    start = np.mean(tone.unaided(leans, 2).argmax(axis=1)[500:] == labels[500:])
    assert accuracy(features, labels, 6) > start - 0.01
    assert accuracy(features, labels, 500) > start + 0.05


@pytest.mark.parametrize("signal", [0, -0.25])
def test_labels_overrule_lists_that_are_idle_or_wrong(signal):
    features, labels, _ = planted(3000, signal)
    assert accuracy(features, labels, 150) > 0.75


def test_an_unlisted_word_takes_the_tone_of_its_company():
    """Word 0 goes with good verdicts and word 1 with bad. The last two rows have no verdict."""
    counts = sparse.csr_matrix(np.tile(np.float32([[1, 0, 1], [0, 1, 1]]), (11, 1)))
    verdicts = np.float32([0.6, -0.6] * 10 + [0, 0])
    codes = np.zeros((22, 2), np.float32)
    extension = tone.Extension.learn(counts, codes, verdicts, ["soft", "hard", "idle"])
    leans = extension.leans(counts, codes, verdicts)
    assert leans[-2] > 0.1 and leans[-1] < -0.1 and abs(extension.word_weights[2]) < 1e-3
    shares = extension.word_shares(counts).sum(axis=1).A1
    assert np.allclose(leans, tone._SCALE * (verdicts + shares), atol=1e-6)
    names = tone.Extension.learn(counts, codes, verdicts, ["Acme", "Bolt", "idle"])
    assert np.allclose(names.leans(counts, codes, verdicts)[-2:], 0, atol=1e-3)


def test_a_faint_word_counts_for_less_in_a_routine_kind_of_article():
    codes, counts = np.tile(np.eye(2, dtype="f"), (21, 1)), sparse.csr_matrix((42, 1), dtype="f")
    verdicts = np.float32([0.7, 0, -0.7, 0] * 10 + [0.3, 0.3])
    leans = tone.Extension.learn(counts, codes, verdicts, ["a"]).leans(counts, codes, verdicts)
    assert tone.unaided(leans[-2:]).argmax(axis=1).tolist() == [0, 2]


def test_ridge_among_the_articles_equals_ridge_among_the_words():
    rng = np.random.default_rng(0)
    used = rng.random((90, 200)) < np.linspace(0.01, 0.2, 200)  # both rare and common columns
    words, codes = sparse.csr_matrix(used, dtype="f"), rng.normal(size=(90, 5)).astype("f")
    labels, chosen = rng.choice(4, 90, p=[0.5, 0.3, 0.1, 0.1]), np.arange(90) % 5 > 0
    ours = np.vstack(guessing.Ridge([codes, words], labels, 4).fit(chosen).weights)
    importance = np.bincount(labels[chosen])[labels[chosen]] ** -0.5
    theirs = Ridge(fit_intercept=False).fit(
        np.hstack([codes, used])[chosen], np.eye(4)[labels[chosen]], importance / importance.mean()
    )
    assert np.allclose(ours / guessing._SHARPNESS, theirs.coef_.T, atol=1e-3)


def test_long_articles_are_fitted_in_fewer_columns_to_the_same_guesses(monkeypatch):
    random = np.random.default_rng(0)
    words = sparse.random(60, 500, 0.1, "csr", np.float32, random)[np.arange(80) % 60]
    features = tone.ToneFeatures.with_leans([words], np.zeros(80, np.float32))
    labels, chosen = random.integers(0, 3, 80), np.arange(80) % 5 > 0

    def guessed():
        return tone.Correction(features, labels, 3).fit(chosen).probabilities(features)

    plain = guessed()
    monkeypatch.setattr(tone, "_MOST_COLUMNS", 0)
    assert np.abs(guessed() - plain).max() < 0.01 < plain.std()
