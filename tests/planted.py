"""Corpora whose true topics are known."""

import numpy as np
from scipy import sparse


def planted_counts(topics=4, articles=480, words_each=40, length=40, noise=0.3, seed=0):
    """Each topic has words of its own, and a share `noise` of every article is any word at all."""
    rng = np.random.default_rng(seed)
    own = np.kron(np.eye(topics), np.full(words_each, 1 / words_each))
    chances = (1 - noise) * own + noise / own.shape[1]
    truth = rng.integers(topics, size=articles)
    return sparse.csr_matrix(rng.multinomial(length, chances[truth]).astype(np.float32)), truth


def finite_differences(function, array, step=1e-6):
    """The gradient of `function()` with respect to `array`, which it reads."""
    gradient = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        kept = array[index]
        array[index] = kept + step
        above = function()
        array[index] = kept - step
        gradient[index] = (above - function()) / (2 * step)
        array[index] = kept
    return gradient
