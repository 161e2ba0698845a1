"""Groups of articles described by their words, so that they can be known again in any run."""

import numpy as np
from scipy import sparse

from newsloom.analysis.words import article_counts
from newsloom.arrays import Bools, Floats, Ints, Sparse, top_indices, unit_rows
from newsloom.models.weighting import inverse_frequencies, row_sums, with_values

PROFILE_WORDS = 100
# An article fits no topic if this share of the articles that made the topics fit theirs better.
FITTING = 0.95
_FEWEST_TO_JUDGE = 100  # with fewer, too few words recur to tell a misfit from any other article


def profile(vectors: Sparse, usual: Floats) -> Floats:
    """The words in which these TF-IDF rows most exceed the `usual` row, at length one."""
    excess = np.asarray(vectors.sum(axis=0)).ravel() / max(vectors.shape[0], 1) - usual
    best = top_indices(excess, PROFILE_WORDS)
    kept = np.zeros(len(usual), np.float32)
    kept[best] = np.maximum(excess[best], 0)
    return np.asarray(unit_rows(kept[None])[0])


class FitTest:
    """Tells whether a new article is as near to its topic as the topics' own articles are.

    Nearness is the cosine with the topic's mean. Words are weighted by their IDF squared, so that
    an article that keeps using a word that the topics never saw is far from all of them.
    """

    def __init__(self, counts: Sparse, topics: Ints, size: int) -> None:
        """From the `counts` and `topics` of the articles that made `size` topics."""
        self._held = np.flatnonzero(article_counts(counts))
        self._weights = inverse_frequencies(counts) ** 2
        vectors = self._vectors(counts)
        members = (np.ones(len(topics), np.float32), (topics, np.arange(len(topics))))
        self._sums = (sparse.csr_matrix(members, (size, len(topics))) @ vectors).toarray()
        self._squares = (self._sums**2).sum(axis=1)
        # Each article is measured against its topic without itself, as a new one would be.
        own = self._products(vectors, topics)
        cosines = (own - 1) / np.sqrt(np.maximum(self._squares[topics] - 2 * own + 1, 1e-6))
        enough = len(topics) >= _FEWEST_TO_JUDGE
        self._least = float(np.quantile(cosines, 1 - FITTING)) if enough else 0.0

    def passed(self, counts: Sparse, topics: Ints) -> Bools:
        lengths = np.sqrt(self._squares[topics])
        return np.asarray(self._products(self._vectors(counts), topics) >= self._least * lengths)

    def _vectors(self, counts: Sparse) -> Sparse:
        weighted = with_values(counts, counts.data * self._weights[counts.indices])
        lengths = np.sqrt(row_sums(with_values(counts, weighted.data**2)))
        weighted.data /= np.repeat(lengths, np.diff(counts.indptr))
        return weighted[:, self._held]

    def _products(self, vectors: Sparse, topics: Ints) -> Floats:
        own = self._sums[np.repeat(topics, np.diff(vectors.indptr)), vectors.indices]
        return row_sums(with_values(vectors, vectors.data * own))
