import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from newsloom.models.compute.algebra import Outer, sigmoid
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.rbm.fine_tuning import backpropagate, varimax
from newsloom.models.rbm.network import Layer
from tests.planted import finite_differences


@pytest.mark.parametrize("with_shortcut", [False, True])
def test_backpropagation_matches_finite_differences(with_shortcut):
    rng = np.random.default_rng(0)
    layers = [
        Layer(
            rng.normal(size=(below, above)), rng.normal(size=above), rng.random(above), above == 3
        )
        for below, above in ((7, 5), (5, 4), (4, 3))
    ]
    inputs = sparse.csr_matrix(rng.poisson(0.8, (6, 7)).astype(float))
    shortcut = rng.normal(size=(5, 3)) if with_shortcut else None
    _, gradients = backpropagate(layers, shortcut, inputs, 0.3)
    parameters = [shortcut] * with_shortcut
    parameters += [each for layer in layers for each in (layer.weights, layer.bias)]
    for found, parameter in zip(gradients, parameters, strict=True):
        exact = finite_differences(
            lambda: -backpropagate(layers, shortcut, inputs, 0.3)[0], parameter
        )
        assert np.allclose(found.dense() if isinstance(found, Outer) else found, exact, atol=1e-6)


def test_varimax_finds_planted_axes_by_a_pure_rotation():
    rng = np.random.default_rng(0)
    simple = np.eye(4)[rng.integers(4, size=400)] * rng.uniform(1, 2, (400, 1))
    codes = simple @ np.linalg.qr(rng.normal(size=(4, 4)))[0]
    turn = varimax(codes)
    assert np.allclose(turn @ turn.T, np.eye(4))
    assert np.allclose((codes @ turn).max(axis=1), simple.max(axis=1), atol=0.01)


def test_a_sparse_update_equals_the_dense_one():
    rng = np.random.default_rng(0)
    inputs = sparse.random(50, 9, 0.5, "csr", np.float32, rng)
    signals = rng.normal(size=(50, 6)).astype(np.float32)
    first, second = np.ones((9, 6), np.float32), np.ones((9, 6), np.float32)
    Optimiser([first], 0.1).climb([Outer(inputs, signals)], 0.01)
    Optimiser([second], 0.1).climb([inputs.T @ signals], 0.01)
    gradient = inputs.T @ signals
    expected = 0.999 + 0.01 * gradient / np.sqrt((gradient**2).mean(axis=1, keepdims=True))
    assert np.allclose(first, expected) and np.allclose(second, expected)


def test_the_sigmoid_matches_scipys_and_never_reaches_zero():
    drive = np.linspace(-25, 25, 999)[None]
    assert np.allclose(sigmoid(drive.copy(), np.ones(999)), expit(drive + 1), rtol=1e-4, atol=0)
    assert 0 < sigmoid(np.array([[-1e9]], np.float32), np.zeros(1, np.float32)) < 1e-12
