"""K-means by cosine, for points of length one."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, unit_rows
from newsloom.models.compute.threads import matmul

_SEEDING_POINTS = 3000  # enough for K-means++ to see every cluster that matters
_SETTLED = 0.002  # the share of points that may still be moving at the end


def spread_centres(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Some of the points, far apart, by K-means++."""
    from sklearn.cluster import kmeans_plusplus

    some = points[rng.permutation(len(points))[: max(_SEEDING_POINTS, count)]]
    return np.asarray(kmeans_plusplus(some, count, random_state=int(rng.integers(2**31)))[0])


def spherical_k_means(points: Floats, centres: Floats, rounds: int = 25) -> tuple[Ints, Floats]:
    """Each point's cluster and the clusters' centres, starting from these `centres`."""
    clusters = np.full(len(points), -1)
    for _ in range(rounds):
        before, clusters = clusters, matmul(points, centres.T).argmax(axis=1)
        centres = unit_rows(_sums(points, clusters, len(centres)))
        if np.mean(before != clusters) < _SETTLED:
            break
    return clusters, centres


def ever_fewer(
    points: Floats, most: int, rng: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    """Clusterings with `most` clusters, then one fewer each time, down to one.

    Each joins the two clusters that lose least by it. Working down from too many escapes most of
    the poor optima that K-means settles in when it starts with the right number.
    """
    clusters, centres = spherical_k_means(points, spread_centres(points, most, rng), 10)
    while True:
        yield clusters, centres
        if len(centres) == 1:
            return
        sums = _sums(points, clusters, len(centres))
        products = sums @ sums.T
        squares = np.diag(products)
        joined = np.sqrt(np.maximum(squares[:, None] + squares + 2 * products, 0))
        losses = np.sqrt(squares[:, None]) + np.sqrt(squares) - joined
        np.fill_diagonal(losses, np.inf)
        kept, gone = np.unravel_index(losses.argmin(), losses.shape)
        sums[kept] += sums[gone]
        clusters, centres = spherical_k_means(points, unit_rows(np.delete(sums, gone, 0)), 2)


def _sums(points: Floats, clusters: Ints, count: int) -> Floats:
    members = (np.ones(len(points), np.float32), clusters, np.arange(len(points) + 1))
    return np.asarray(sparse.csc_matrix(members, shape=(count, len(points))) @ points)
