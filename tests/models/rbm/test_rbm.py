"""The RBM against exact enumeration of tiny models."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp

from newsloom.models.rbm.rbm import RBM, RBMTrainer
from tests.planted import finite_differences

HIDDEN = np.array(list(product([0.0, 1.0], repeat=3)))
BINARY = np.array(list(product([0.0, 1.0], repeat=4)))
# Every sequence of three words out of four, as counts.
WORDS = np.eye(4)[np.array(list(product(range(4), repeat=3)))].sum(axis=1)


def tiny(length, scale=0.7):
    rng = np.random.default_rng(1)
    centre = np.zeros(4) if length else rng.random(4)
    return RBM(
        scale * rng.normal(size=(4, 3)), rng.normal(size=4), rng.normal(size=3), centre, length
    )


def minus_energy(rbm, visible):
    coupling = (visible - rbm.visible_centre) @ rbm.weights @ (HIDDEN - 0.5).T
    return coupling + (visible @ rbm.visible_bias)[:, None] + HIDDEN @ rbm.hidden_bias


def log_likelihood(rbm, data, states):
    return logsumexp(minus_energy(rbm, data), axis=1).mean() - logsumexp(minus_energy(rbm, states))


def as_input(rbm, rows):
    return sparse.csr_matrix(rows, dtype=float) if rbm.length or rows.dtype == bool else rows


KINDS = pytest.mark.parametrize(
    ("length", "states"),
    [(0, BINARY), (0, BINARY > 0), (3, WORDS)],
    ids=["binary", "sparse binary", "softmax"],
)


@KINDS
def test_conditionals_match_the_joint_distribution(length, states):
    rbm = tiny(length)
    joint = np.exp(minus_energy(rbm, states))
    assert np.allclose(
        rbm.hidden_means(as_input(rbm, states)), joint @ HIDDEN / joint.sum(1)[:, None]
    )
    expected = joint.T @ states / joint.sum(0)[:, None]
    assert np.allclose(rbm.visible_probabilities(HIDDEN) * max(length, 1), expected)


def test_linear_units_have_the_mean_that_their_energy_implies():
    rbm = tiny(0)
    rbm.linear = True
    grid = np.linspace(-12, 12, 2001)[:, None]
    drive = (BINARY[5] - rbm.visible_centre) @ rbm.weights + rbm.hidden_bias
    density = np.exp(grid * drive - grid**2 / 2)
    assert np.allclose(rbm.hidden_means(BINARY[5:6])[0], (grid * density).sum(0) / density.sum(0))


@KINDS
@pytest.mark.parametrize(("gibbs_steps", "agreement"), [(1, 0.9), (15, 0.998)])
def test_contrastive_divergence_points_up_the_exact_likelihood(
    length, states, gibbs_steps, agreement
):
    rbm, data = tiny(length), states[[1, 6, 6, 12]]
    exact = [
        finite_differences(lambda: log_likelihood(rbm, data, states), own) for own in rbm.parameters
    ]
    batch = as_input(rbm, np.tile(data, (10_000, 1)))
    weights, *biases = rbm.gradient(rbm.chain(batch, np.random.default_rng(0), gibbs_steps))
    for estimate, truth in zip([weights.dense(), *biases], exact, strict=True):
        cosine = (estimate * truth).sum() / np.linalg.norm(estimate) / np.linalg.norm(truth)
        assert cosine > agreement
        assert gibbs_steps == 1 or np.allclose(estimate, truth, atol=0.02)


@KINDS
def test_training_raises_the_exact_likelihood(length, states):
    rbm, data = tiny(length, scale=0.1), np.repeat(states[[0, -1]], 32, axis=0)
    before = log_likelihood(rbm, data, states)
    trainer = RBMTrainer(rbm, as_input(rbm, data), 64, 0.05, 400, np.random.default_rng(0))
    for _ in range(400):
        trainer.step()
    best_without_hidden_units = np.log(0.5) * (length or 4)
    assert log_likelihood(rbm, data, states) > max(before, best_without_hidden_units + 0.5)


def test_words_are_drawn_in_proportion_across_blocks():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.ones(75)).astype(np.float32)
    chances[[0, 31, 32, 74]] = 0
    rbm = RBM.untrained(np.ones((2, 75)), 2, rng, length=200)
    drawn = (
        np.asarray(rbm.sample_visible(np.tile(chances, (2000, 1)), rng).mean(axis=0)).ravel() / 200
    )
    assert np.allclose(drawn, chances / chances.sum(), atol=0.0015)
    assert not drawn[chances == 0].any()
