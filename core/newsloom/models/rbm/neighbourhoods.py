"""Which articles are alike by their words: what the units start from and fine-tuning aims at."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.algebra import product
from newsloom.models.lsa import lsa, smoothed
from newsloom.models.neighbours import dense_neighbours, or_self, sparse_neighbours, telling_words

_LSA_SIZE = 100
_BY_WORDS, _BY_LSA = 8, 20  # neighbours kept
_MOST_OF_A_CORPUS = 8  # A small corpus's neighbours stay within one part in this many.
# A partner is mostly a near neighbour by words, which is seldom wrong. LSA's add the articles that
# say the same in other words. Each list's chances fall by a factor from one rank to the next.
_WORDS_CHANCE, _WORDS_FALL, _LSA_FALL = 0.65, 0.6, 0.87
_SEED_CANDIDATES = 6000  # articles: enough to hold every subject that could fill a group
_SEED_ROUNDS = 25


class _Found(NamedTuple):
    by_words: Ints
    closeness: float
    lsa: Floats


class Neighbourhoods:
    """They are worked out when first needed. The paper's stack needs none."""

    def __init__(self, counts: Sparse, weights: Floats, rng: np.random.Generator) -> None:
        """The articles are in random order, and are compared by TF-IDF with these `weights`."""
        self._counts, self._weights, self._rng = counts, weights, rng
        self._most = max(1, counts.shape[0] // _MOST_OF_A_CORPUS)

    @cached_property
    def _found(self) -> _Found:
        vectors = telling_words(self._counts, self._weights)
        ids, cosines = sparse_neighbours(vectors, min(_BY_WORDS, self._most))
        closeness = float(np.median(np.maximum(cosines[:, -1], 0)))
        return _Found(or_self(ids), closeness, unit_rows(lsa(vectors, _LSA_SIZE, self._rng)))

    @property
    def means(self) -> Sparse:
        """(articles, articles): multiplying by it averages over each article's neighbours."""
        return _averaging(self._found.by_words, self._counts.shape[0])

    @property
    def closeness(self) -> float:
        """The usual cosine between an article's words and its last neighbour's."""
        return self._found.closeness

    def partners(self) -> tuple[Ints, Floats]:
        """Each article's possible partners, and each column's chance. Nearer ones are likelier."""
        by_words = self._found.by_words
        by_lsa = or_self(dense_neighbours(self._found.lsa, min(_BY_LSA, self._most))[0])
        near = _WORDS_FALL ** np.arange(by_words.shape[1])
        far = _LSA_FALL ** np.arange(by_lsa.shape[1])
        chances = [_WORDS_CHANCE * near / near.sum(), (1 - _WORDS_CHANCE) * far / far.sum()]
        return np.hstack([by_words, by_lsa]), np.concatenate(chances)

    def groups(self, rows: Ints, count: int, size: int) -> Sparse:
        """(count, rows): multiplying by it averages over each of `count` groups of like articles.

        A group is the `size` nearest to one article, and then those nearest to their mean. Further
        rounds would draw different groups onto the same few subjects.
        """
        points = smoothed(self._found.lsa, self._found.by_words)[rows]
        centres = _spread_out(points[:_SEED_CANDIDATES], count, self._rng)
        for _ in range(2):
            members = dense_neighbours(points, size, centres, exact=True)[0]
            groups = _averaging(members, len(points))
            centres = product(groups, points)
        return groups


def _averaging(members: Ints, among: int) -> Sparse:
    count, size = members.shape
    shares = np.full(members.size, 1 / size, np.float32)
    starts = np.arange(count + 1) * size
    return sparse.csr_matrix((shares, members.ravel(), starts), (count, among))


def _spread_out(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Draw points, each the likelier the further it is from those drawn so far, as in K-means++."""
    distances, drawn = np.ones(len(points)), []
    for places in np.array_split(np.arange(count), min(count, _SEED_ROUNDS)):
        drawn.append(points[rng.choice(len(points), len(places), p=distances / distances.sum())])
        distances = np.minimum(distances, 1.001 - (points @ drawn[-1].T).max(axis=1))
    return np.vstack(drawn)
