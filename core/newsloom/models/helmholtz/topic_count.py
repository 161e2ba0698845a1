"""How many topics a corpus has, judged without labels."""

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.helmholtz.start import surplus
from newsloom.models.k_means import ever_fewer
from newsloom.models.neighbours import sparse_neighbours

MOST_CHOSEN = 40  # more than this cannot be taken in on a map
JUDGED_ARTICLES = 5000
_NEIGHBOURS = 10
# Modularity alone is flat from a dozen topics to forty, and the silhouette alone can choose two.
_SILHOUETTE_SHARE = 2 / 3


def most_topics(articles: int) -> int:
    """In a small corpus any handful of articles looks like a topic, so it is offered few."""
    return int(np.clip(np.sqrt(articles / 2), 2, MOST_CHOSEN))


def separations(points: Floats, vectors: Sparse, rng: np.random.Generator) -> dict[int, float]:
    """For each number of clusters of the `points`, how well they part the articles: up to 1.

    It mixes two views. Do articles that are neighbours by their TF-IDF `vectors` stay together?
    And is each much nearer to its own cluster than to the next? Rows are in random order.
    """
    most, points = most_topics(len(points)), points[:JUDGED_ARTICLES]
    near = min(_NEIGHBOURS, len(points) // 5)
    neighbours = sparse_neighbours(vectors[: len(points)], max(near, 1))[0]
    found = {}
    for clusters, centres in ever_fewer(points, min(most + surplus(most), len(points)), rng):
        if 2 <= len(centres) <= most:
            views = modularity(clusters, neighbours), _silhouette(points, centres)
            found[len(centres)] = float(np.dot(views, [1 - _SILHOUETTE_SHARE, _SILHOUETTE_SHARE]))
    return dict(sorted(found.items()))


def modularity(clusters: Ints, neighbours: Ints) -> float:
    """The share of rows' `neighbours` (-1 for none) that are in their cluster, less chance's."""
    rows, places = np.nonzero(neighbours >= 0)
    if not len(rows):
        return 0.0
    ends = np.array([clusters[rows], clusters[neighbours[rows, places]]])
    shares = np.unique(ends, return_counts=True)[1] / ends.size
    return float(np.mean(ends[0] == ends[1]) - (shares**2).sum())


def _silhouette(points: Floats, centres: Floats) -> float:
    nearest, second = np.partition(1 - points @ centres.T, 1, axis=1)[:, :2].T
    return float(np.mean((second - nearest) / np.maximum(second, 1e-6)))
