"""Other people's methods, set up as their users would."""

import warnings
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neural_network import BernoulliRBM

from newsloom.arrays import Floats, Ints, Sparse


def nmf(counts: Sparse, topics: int, seed: int = 0) -> tuple[Ints, Ints]:
    """NMF with the KL loss, on sublinear TF-IDF: each article's topic, and each topic's top ten."""
    model = NMF(
        topics, init="nndsvda", solver="mu", beta_loss="kullback-leibler", random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = model.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    shares = weights * model.components_.sum(axis=1)
    return shares.argmax(axis=1), np.argsort(-model.components_, axis=1)[:, :10]


def word_lists(counts: Sparse) -> list[list[str]]:
    """Each row as tomotopy takes it."""
    return [
        np.repeat(counts.indices[start:stop], counts.data[start:stop].astype(int))
        .astype(str)
        .tolist()
        for start, stop in pairwise(counts.indptr)
    ]


def lda(articles: Sequence[list[str]], topics: int, seed: int = 0) -> Ints:
    """Each article's topic after 500 of tomotopy's Gibbs sweeps, on all cores."""
    import tomotopy

    model, found = tomotopy.LDAModel(k=topics, seed=seed), np.full(len(articles), -1)
    rows = [row for row, words in enumerate(articles) if words]
    for row in rows:
        model.add_doc(articles[row])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of its threads
        model.train(500, workers=0)
    found[rows] = [np.argmax(article.get_topic_dist()) for article in model.docs]
    return found


def bernoulli_stack(
    inputs: Sparse | Floats, sizes: Sequence[int], epochs: int, batch: int, seed: int = 0
) -> Floats:
    """The top layer's means in a stack of scikit-learn's RBMs."""
    for size in sizes:
        rbm = BernoulliRBM(size, batch_size=batch, n_iter=epochs, random_state=seed)
        inputs = rbm.fit_transform(inputs)
    return np.asarray(inputs)
