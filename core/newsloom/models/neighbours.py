"""Each article's nearest others by cosine, without comparing all pairs of a large corpus."""

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.kernels import kernel
from newsloom.models.compute.threads import share
from newsloom.models.k_means import spherical_k_means

_BLOCK = 256
# Up to this many rows, comparing with all of them is no dearer than searching cells.
_EXACT_ROWS = 12_000
_CELL_ROWS = 500
_PROBED_CELLS = 8
# A word proposes only the articles in which it weighs most.
_POSTINGS = 300


@kernel
def _offer(ids: Ints, scores: Floats, candidate: int, score: float) -> None:
    """Put a candidate in its place in a list sorted best first, dropping the last."""
    place = len(ids) - 1
    while place > 0 and scores[place - 1] < score:
        ids[place], scores[place] = ids[place - 1], scores[place - 1]
        place -= 1
    ids[place], scores[place] = candidate, score


@kernel
def _keep_best(
    cosines: Floats, rows: Ints, candidates: Ints, skip_self: bool, ids: Ints, scores: Floats
) -> None:
    for index, row in enumerate(rows):
        line, worst = cosines[index], scores[row, -1]
        for column in range(len(line)):
            if line[column] > worst and not (skip_self and candidates[column] == row):
                _offer(ids[row], scores[row], candidates[column], line[column])
                worst = scores[row, -1]


def _empty_lists(rows: int, count: int) -> tuple[Ints, Floats]:
    return np.full((rows, count), -1, np.int32), np.full((rows, count), -2, np.float32)


def dense_neighbours(
    points: Floats, count: int, queries: Floats | None = None
) -> tuple[Ints, Floats]:
    """The `count` rows of `points` nearest to each query, and their cosines, best first.

    Without `queries`, each point's nearest others. Places that cannot be filled hold -1. A large
    set is cut into cells, and a query searches only the cells nearest to it.
    """
    points = unit_rows(points.astype(np.float32))
    asked = points if queries is None else unit_rows(queries.astype(np.float32))
    ids, scores = _empty_lists(len(asked), count)

    def search(rows: Ints, candidates: Ints) -> None:
        among = np.ascontiguousarray(points[candidates].T)

        def blocks(start: int, stop: int) -> None:
            for first in range(start, stop, _BLOCK):
                block = rows[first : min(first + _BLOCK, stop)]
                _keep_best(asked[block] @ among, block, candidates, queries is None, ids, scores)

        share(blocks, len(rows), cost=len(rows) * among.size / 4)

    if len(points) <= _EXACT_ROWS or len(asked) <= _BLOCK:
        search(np.arange(len(asked)), np.arange(len(points)))
        return ids, scores
    centres = _cell_centres(points)
    home = dense_neighbours(centres, 1, points)[0][:, 0]
    probed = dense_neighbours(centres, _PROBED_CELLS, asked)[0]
    members = _by_cell(home[:, None], len(centres))
    for askers, cell in zip(_by_cell(probed, len(centres)), members, strict=True):
        search(askers, cell)
    return ids, scores


def _cell_centres(points: Floats) -> Floats:
    """A few rounds of spherical K-means on an even sample."""
    cells = min(len(points) // _CELL_ROWS, _EXACT_ROWS)
    sample = points[np.linspace(0, len(points) - 1, cells * 40).astype(int)]
    return spherical_k_means(sample, sample[::40], rounds=5)[1]


def _by_cell(cells: Ints, count: int) -> list[Ints]:
    """For each cell, the rows that name it."""
    order = np.argsort(cells, axis=None, kind="stable")
    ends = np.cumsum(np.bincount(cells.ravel(), minlength=count))
    return np.split(order // cells.shape[1], ends[:-1])


@kernel
def _search_postings(
    articles: tuple[Ints, Ints, Floats],
    postings: tuple[Ints, Ints, Floats],
    ids: Ints,
    scores: Floats,
    start: int,
    stop: int,
) -> None:
    starts, words, weights = articles
    first, holders, held = postings
    totals = np.zeros(len(ids), np.float32)
    touched = np.empty(len(ids) + 1, np.int32)
    for row in range(start, stop):
        found = 0
        for entry in range(starts[row], starts[row + 1]):
            word, weight = words[entry], weights[entry]
            for posting in range(first[word], min(first[word + 1], first[word] + _POSTINGS)):
                other = holders[posting]
                touched[found] = other
                found += totals[other] == 0
                totals[other] += weight * held[posting]
        for other in touched[:found]:
            if other != row and totals[other] > scores[row, -1]:
                _offer(ids[row], scores[row], other, totals[other])
            totals[other] = 0


def sparse_neighbours(vectors: Sparse, count: int, first: int = 0) -> tuple[Ints, Floats]:
    """The same for positive, unit-length sparse rows, through an index of each word's articles.

    Only the rows from `first` on are given neighbours.
    """
    by_word = sparse.csc_matrix(vectors)
    keys = np.repeat(np.arange(vectors.shape[1], dtype=np.float64), np.diff(by_word.indptr))
    keys -= 0.5 * by_word.data  # by word, and then the heaviest first
    order = np.argsort(keys, kind="stable")
    postings = (by_word.indptr, by_word.indices[order], by_word.data[order])
    del by_word, keys, order
    articles = (vectors.indptr, vectors.indices, vectors.data)
    ids, scores = _empty_lists(vectors.shape[0], count)
    share(
        lambda a, b: _search_postings(articles, postings, ids, scores, first + a, first + b),
        len(ids) - first,
        cost=vectors.nnz * _POSTINGS,
    )
    return ids[first:], scores[first:]


def or_self(ids: Ints) -> Ints:
    """Neighbour lists in which an article stands in for the neighbours that it lacks."""
    return np.where(ids < 0, np.arange(len(ids))[:, None], ids)
