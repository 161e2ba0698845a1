"""The Helmholtz machine's two networks against enumeration and finite differences."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp
from scipy.stats import binom

from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.helmholtz.joining import without_a_twin
from newsloom.models.helmholtz.reweighting import reweighted_states
from newsloom.models.helmholtz.wake_sleep import Networks, Phase
from tests.planted import finite_differences

STATES = np.array(list(product([0.0, 1.0], repeat=2)))
COUNTS = np.array(list(product([0.0, 1.0, 2.0], repeat=3)))


@pytest.fixture
def networks():
    rng = np.random.default_rng(2)
    odds = rng.lognormal(-0.5, 1, (3, 3))
    return Networks(np.array([0.3, 0.6]), odds, rng.normal(size=(3, 2)), rng.normal(size=2), 2)


def exact_log_likelihood(networks):
    """log p(counts | state) from equation 4, (counts, states)."""
    total = STATES @ networks.odds[:-1] + networks.odds[-1]
    return binom.logpmf(COUNTS[:, None], 2, 1 - 1 / (1 + total)).sum(axis=2)


def log_bernoulli(chances):
    return np.log(chances) @ STATES.T + np.log(1 - chances) @ (1 - STATES).T


def exact_free_energy(networks):
    q = log_bernoulli(networks.recognise(sparse.csr_matrix(COUNTS)))
    joint = exact_log_likelihood(networks) + log_bernoulli(networks.prior)
    return (np.exp(q) * (q - joint)).sum(axis=1), -logsumexp(joint, axis=1)


def test_likelihood_is_equation_4_over_the_replicas(networks):
    for column, state in enumerate(STATES):
        found = networks.log_likelihood(sparse.csr_matrix(COUNTS), np.tile(state, (27, 1)))
        assert np.allclose(found, exact_log_likelihood(networks)[:, column])
        assert np.exp(found).sum() == pytest.approx(1)


@pytest.mark.parametrize("state", range(4))
def test_dreams_follow_the_generative_distribution(networks, state):
    dreams = networks.dream(np.tile(STATES[state], (60_000, 1)), np.random.default_rng(0)).toarray()
    seen = np.bincount((dreams @ [9, 3, 1]).astype(int), minlength=27) / len(dreams)
    assert np.allclose(seen, np.exp(exact_log_likelihood(networks)[:, state]), atol=0.006)
    assert np.allclose(dreams.mean(axis=0), networks.expected_counts(STATES)[state], atol=0.015)


def test_free_energy_estimates_the_bound(networks):
    bound, surprise = exact_free_energy(networks)
    draws = networks.free_energy(
        sparse.csr_matrix(np.tile(COUNTS, (4000, 1))), np.random.default_rng(0)
    )
    assert np.allclose(draws.reshape(-1, 27).mean(axis=0), bound, atol=0.08)
    assert (bound >= surprise).all()


def test_wake_gradient_matches_finite_differences(networks):
    counts, states = sparse.csr_matrix(COUNTS), STATES[np.arange(27) % 4]
    found = networks.generative_gradient(counts, states)
    exact = finite_differences(lambda: networks.log_likelihood(counts, states).sum(), networks.odds)
    assert np.allclose(found, exact, atol=1e-5)


def test_sleep_gradient_matches_finite_differences(networks):
    counts, which = sparse.csr_matrix(COUNTS), np.arange(27) % 4
    weights, bias = networks.recognition_gradient(
        Phase(counts, networks.recognise(counts), STATES[which])
    )

    def log_q():
        return log_bernoulli(networks.recognise(counts))[np.arange(27), which].mean()

    assert np.allclose(weights.dense(), finite_differences(log_q, networks.weights), atol=1e-6)
    assert np.allclose(bias, finite_differences(log_q, networks.bias), atol=1e-6)


def test_wake_lowers_the_exact_free_energy_and_leaves_recognition_alone(networks):
    rows, weights = [2, 5, 18, 21], networks.weights.copy()
    batch, rng = sparse.csr_matrix(np.tile(COUNTS[rows], (500, 1))), np.random.default_rng(0)
    energies = []
    for _ in range(5):
        energies.append(exact_free_energy(networks)[0][rows].mean())
        networks.wake(batch, 0.2, rng)
    assert (np.diff(energies) < 0).all()
    assert np.array_equal(networks.weights, weights)


def test_sleep_tightens_the_bound_and_leaves_generation_alone(networks):
    def gap():
        bound, surprise = exact_free_energy(networks)
        return np.exp(-surprise) @ (bound - surprise)

    before, odds = gap(), networks.odds.copy()
    optimiser, rng = Optimiser(networks.recognition_parameters), np.random.default_rng(0)
    for _ in range(400):
        networks.sleep(256, optimiser, 0.03, rng)
    assert gap() < before / 10
    assert np.array_equal(networks.odds, odds)


def test_rare_words_are_summed_as_exactly_as_common_ones():
    rng = np.random.default_rng(0)
    odds = rng.lognormal(-6, 2, (3, 500))
    networks = Networks(np.array([0.3, 0.6]), odds, np.zeros((500, 2)), np.zeros(2), 8)
    counts = networks.dream(STATES, rng)
    total = STATES @ odds[:-1] + odds[-1]
    exact = binom.logpmf(counts.toarray(), 8, total / (1 + total)).sum(axis=1)
    assert 0.2 < np.mean(odds.sum(axis=0) < 0.02) < 0.8
    assert np.allclose(networks.log_likelihood(counts, STATES), exact, atol=0.005)
    exposure = np.column_stack([STATES, np.ones(4)]).T @ (8 / (1 + total))
    no_words = sparse.csr_matrix(counts.shape)
    assert np.allclose(networks.generative_gradient(no_words, STATES), -exposure, rtol=4e-4)


@pytest.mark.parametrize("row", [0, 5, 26])
def test_reweighted_states_follow_the_exact_posterior_whatever_recognition_says(networks, row):
    joint = (exact_log_likelihood(networks) + log_bernoulli(networks.prior))[row]
    counts = sparse.csr_matrix(np.tile(COUNTS[row], (4000, 1)))
    wrong = np.tile([0.99, 0.01], (4000, 1))
    states = reweighted_states(networks, counts, wrong, np.random.default_rng(0), draws=150)
    seen = np.bincount((states @ [2, 1]).astype(int), minlength=4) / 4000
    assert np.allclose(seen, np.exp(joint - logsumexp(joint)), atol=0.03)


def test_the_two_most_alike_units_are_the_ones_joined():
    words = np.array([[9, 1, 1, 1], [1, 9, 1, 1], [8, 1, 1, 2], [1, 1, 9, 1], [1, 1, 1, 1]]) / 100
    before = Networks(np.full(4, 0.25), words, np.eye(4), np.zeros(4), 8)
    after = without_a_twin(before, np.array([0.3, 0.2, 0.1, 0.2]))
    assert np.allclose(after.odds, [0.75 * words[0] + 0.25 * words[2], *words[[1, 3, 4]]])
    assert np.allclose(after.prior, [1 - 0.75**2, 0.25, 0.25])
