"""Groups of articles described by their words, so that they can be known again in any run."""

import numpy as np
from scipy import sparse

from newsloom.arrays import Bools, Floats, Ints, Sparse, membership, top_positive, unit_rows
from newsloom.models.weighting import (
    at_length_one,
    holders,
    inverse_frequencies,
    row_sums,
    tfidf,
    with_values,
)

PROFILE_WORDS = 100
# An article fits no topic if this share of the articles that made the topics fit theirs better.
_FITTING = 0.99
# A word is half new when its added articles number this many times its trained ones, and some more.
_TIMES_AS_MANY, _SOME_MORE = 3, 5
_NEW_AGAINST_NEAR = 8  # the nearness to its topic that makes up for an article's share of new words
_FEWEST_TO_JUDGE = 100  # with fewer, too few words recur to tell a misfit from any other article


def profile(vectors: Sparse, usual: Floats) -> Floats:
    """The words in which these TF-IDF rows most exceed the `usual` row, at length one."""
    excess = np.asarray(vectors.sum(axis=0)).ravel() / max(vectors.shape[0], 1) - usual
    best = top_positive(excess, PROFILE_WORDS)
    kept = np.zeros(len(usual), np.float32)
    kept[best] = excess[best]
    return np.asarray(unit_rows(kept[None])[0])


class FitTest:
    """Tells whether a new article is near enough to its topic.

    Nearness is the cosine with the topic's mean, with words weighted by their IDF squared. That
    alone would pass a new virus as "health". But a new subject brings words that the added articles
    share and the training lacked, and the more an article uses those, the nearer it has to be. So a
    new name in an old subject, whose other words are all the topic's, still passes.
    """

    def __init__(self, counts: Sparse, topics: Ints, size: int, added: Sparse) -> None:
        """From the articles that made `size` topics, and the counts of those `added` since."""
        trained, later = holders(counts), holders(added)
        self._newness = _newness(trained, later, added.shape[0] / max(len(topics), 1))
        self._idf = inverse_frequencies(sparse.vstack([counts, added], format="csr"))
        self._held = np.flatnonzero(trained)
        vectors = self._vectors(counts)
        self._sums = (membership(topics, size) @ vectors).toarray()
        self._squares = (self._sums**2).sum(axis=1)
        # Each article is measured against its topic without itself, as a new one would be.
        own = self._products(vectors, topics)
        cosines = (own - 1) / np.sqrt(np.maximum(self._squares[topics] - 2 * own + 1, 1e-6))
        enough = len(topics) >= _FEWEST_TO_JUDGE
        self._least = float(np.quantile(cosines, 1 - _FITTING)) if enough else None

    def passed(self, counts: Sparse, topics: Ints) -> Bools:
        if self._least is None:
            return np.ones(len(topics), bool)
        new = tfidf(counts, self._idf, emphasis=2).power(2) @ self._newness
        needed = np.maximum(_NEW_AGAINST_NEAR * new, self._least) * np.sqrt(self._squares[topics])
        return np.asarray(self._products(self._vectors(counts), topics) >= needed)

    def _vectors(self, counts: Sparse) -> Sparse:
        weighted = with_values(counts, counts.data * self._idf[counts.indices] ** 2)
        return at_length_one(weighted)[:, self._held]

    def _products(self, vectors: Sparse, topics: Ints) -> Floats:
        own = self._sums[np.repeat(topics, np.diff(vectors.indptr)), vectors.indices]
        return row_sums(with_values(vectors, vectors.data * own))


def _newness(trained: Ints, added: Ints, growth: float) -> Floats:
    """From 0 to 1 for each word, by how many `trained` and `added` articles hold it.

    `growth` is the number of added articles for each trained one. No article vouches for itself.
    """
    excess = np.maximum(added - 1 - growth * trained, 0)
    usual = (_TIMES_AS_MANY * trained + _SOME_MORE) * max(growth, 1)
    return np.asarray((excess / (excess + usual)) ** 3, np.float32)
