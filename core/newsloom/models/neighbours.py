"""Each article's nearest others by cosine, without comparing all pairs of a large corpus."""

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.kernels import inner_kernel, kernel
from newsloom.models.compute.threads import share
from newsloom.models.k_means import spherical_k_means
from newsloom.models.weighting import key_words, strongest

_BLOCK, _MOST_COSINES = 256, 3_000_000  # queries, and cosines, that a thread works on at once
# Up to this many rows, comparing with all of them is no dearer than searching cells.
_EXACT_ROWS = 12_000
_CELL_ROWS = 500
_NO_COSINE = -2
_PROBED_CELLS = 8
# A word proposes only the articles in which it weighs most.
_POSTINGS = 300
# An article's weaker words cost most of a search, and change little of it. A corpus with up to
# so many counts keeps them all.
_TELLING_WORDS, _FEW_ENTRIES = 120, 1_200_000
_RUN = 64  # scores that are passed over together if none of them is good enough


@inner_kernel
def _offer(ids: Ints, scores: Floats, candidate: int, score: float) -> None:
    """Put a candidate in its place in a list sorted best first, dropping the last."""
    place = len(ids) - 1
    while place > 0 and scores[place - 1] < score:
        ids[place], scores[place] = ids[place - 1], scores[place - 1]
        place -= 1
    ids[place], scores[place] = candidate, score


@inner_kernel
def _offer_all(line: Floats, candidates: Ints, skipped: int, ids: Ints, scores: Floats) -> None:
    for first in range(0, len(line), _RUN):
        run, worst, better = line[first : first + _RUN], scores[-1], False
        for column in range(len(run)):
            better |= run[column] > worst
        if better:
            for column in range(len(run)):
                if run[column] > worst and candidates[first + column] != skipped:
                    _offer(ids, scores, candidates[first + column], run[column])
                    worst = scores[-1]


@kernel
def _keep_best(
    cosines: Floats, rows: Ints, candidates: Ints, skip_self: bool, ids: Ints, scores: Floats
) -> None:
    for index in range(len(rows)):
        row = rows[index]
        _offer_all(cosines[index], candidates, row if skip_self else -1, ids[row], scores[row])


def _empty_lists(rows: int, count: int) -> tuple[Ints, Floats]:
    return np.full((rows, count), -1, np.int32), np.full((rows, count), _NO_COSINE, np.float32)


def dense_neighbours(
    points: Floats, count: int, queries: Floats | None = None, exact: bool = False
) -> tuple[Ints, Floats]:
    """The `count` rows of `points` nearest to each query, and their cosines, best first.

    Without `queries`, each point's nearest others. Places that cannot be filled hold -1. A large
    set is cut into cells, and a query searches only the cells nearest to it, unless `exact`.
    """
    points = unit_rows(np.asarray(points, np.float32))
    asked = points if queries is None else unit_rows(np.asarray(queries, np.float32))
    ids, scores = _empty_lists(len(asked), count)

    def search(rows: Ints, candidates: Ints) -> None:
        among = np.ascontiguousarray(points[candidates].T)
        step = min(max(_MOST_COSINES // max(len(candidates), 1), 1), _BLOCK)

        def blocks(start: int, stop: int) -> None:
            for first in range(start, stop, step):
                block = rows[first : min(first + step, stop)]
                _keep_best(asked[block] @ among, block, candidates, queries is None, ids, scores)

        share(blocks, len(rows), cost=len(rows) * among.size / 4)

    if exact or len(points) <= _EXACT_ROWS or len(asked) <= _BLOCK:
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
    everyone: Ints,
    totals: Floats,
    ids: Ints,
    scores: Floats,
    start: int,
    stop: int,
) -> None:
    starts, words, weights = articles
    first, holders, held = postings
    for row in range(start, stop):
        visits = 0
        for entry in range(starts[row], starts[row + 1]):
            word, weight = words[entry], weights[entry]
            visits += first[word + 1] - first[word]
            for posting in range(np.uintp(first[word]), np.uintp(first[word + 1])):
                totals[np.uintp(holders[posting])] += weight * held[posting]
        if _RUN // 4 * visits > len(totals):  # Reading every total is quicker than finding them.
            _offer_all(totals, everyone, row, ids[row], scores[row])
            for other in range(len(totals)):
                totals[other] = 0
            continue
        for word in words[starts[row] : starts[row + 1]]:
            for other in holders[first[word] : first[word + 1]]:
                if totals[other] > scores[row, -1] and other != row:
                    _offer(ids[row], scores[row], everyone[other], totals[other])
                totals[other] = 0


def telling_words(counts: Sparse, idf: Floats) -> Sparse:
    """The TF-IDF by which the models compare articles."""
    return key_words(counts, idf, _TELLING_WORDS if counts.nnz > _FEW_ENTRIES else len(idf))


def sparse_neighbours(vectors: Sparse, count: int, first: int = 0) -> tuple[Ints, Floats]:
    """The same for positive, unit-length sparse rows, through an index of each word's articles.

    Only the rows from `first` on are given neighbours.
    """
    by_word, everyone = strongest(vectors.T.tocsr(), _POSTINGS), np.arange(vectors.shape[0])
    postings = (by_word.indptr, by_word.indices, by_word.data)
    articles = (vectors.indptr, vectors.indices, vectors.data)
    ids, scores = _empty_lists(vectors.shape[0], count)
    scores[:] = 0  # An article that shares no word is no neighbour.

    def search(start: int, stop: int) -> None:
        totals = np.zeros(len(ids), np.float32)
        _search_postings(
            articles, postings, everyone, totals, ids, scores, first + start, first + stop
        )

    share(search, len(ids) - first, cost=vectors.nnz * _POSTINGS)
    scores[ids < 0] = _NO_COSINE
    return ids[first:], scores[first:]


def or_self(ids: Ints) -> Ints:
    """Neighbour lists in which an article stands in for the neighbours that it lacks."""
    return np.where(ids < 0, np.arange(len(ids))[:, None], ids)
