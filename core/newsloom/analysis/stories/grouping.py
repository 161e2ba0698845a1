"""Articles into stories, by merging along a graph of neighbours. Nothing compares all pairs.

Every article starts as a group of its own. In each round a group joins the closest of the groups
that it has links to, if that one is close enough. The bar falls from round to round, so the surest
merges come first, and what is left below the last bar stands alone.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from newsloom.analysis.stories.groups import Groups, key_words_of
from newsloom.analysis.stories.subjects import kinds_of_notice, same_subject
from newsloom.arrays import Bools, Floats, Ints, Sparse, membership
from newsloom.models.neighbours import dense_neighbours, sparse_neighbours
from newsloom.models.rbm.network import StackedNetwork
from newsloom.models.weighting import inverse_frequencies

_NEIGHBOURS = 15  # of each article by its words, and as many by its code
_FIRST_BAR, _LAST_BAR = 0.9, 0.27
_FALLING_ROUNDS = 12
# A company's notices need less in common to make its story, but there must be a run of them.
_LAST_COMPANY_BAR, _FEWEST_OF_A_COMPANY = 0.2, 3
# Two stories on one subject are alike, but few of their articles' links cross between them. So
# closeness is scaled by the share of the smaller group's links that lead to the other.
_USUAL_LINKS, _LINK_POWER = 0.25, 0.25
_SIZE_POWER = 0.06  # A large story has many angles, so it takes in articles a little more readily.


@dataclass(frozen=True)
class Grouping:
    groups: Ints  # each article's, numbered from 0; many hold one article
    neighbours: Ints  # (articles that were not settled, `_NEIGHBOURS`): the nearest by their words
    cosines: Floats


def subject_codes(encoder: StackedNetwork, counts: Sparse) -> Floats:
    """The network's own codes, before an article's words are blended into them.

    Stories weigh the words themselves. Counting them twice would split a story by its wording.
    """
    return replace(encoder, blend=None).encode(counts)


def group_stories(
    counts: Sparse,
    codes: Floats,
    days: Floats,
    coded: Floats | float = 1.0,
    settled: Ints | None = None,
    rows: Ints | None = None,
    subjects: Ints | None = None,
) -> Grouping:
    """Group articles that each hold a word: all of the `counts`, or some `rows`.

    A missing day is NaN. `coded` is the share of each article's words that its code could take into
    account. The first articles may be `settled`: each has the number of its story, or -1. Such a
    story may grow, but is never split or joined to another. `subjects` are as in `subjects.py`.
    """
    settled = np.empty(0, int) if settled is None else settled
    rows = np.arange(counts.shape[0]) if rows is None else rows
    words = key_words_of(counts, rows, inverse_frequencies(counts, rows))
    neighbours, cosines = sparse_neighbours(words, _NEIGHBOURS, first=len(settled))
    articles = Groups.of_articles(words, codes, np.where(codes.any(axis=1), coded, 0), days)
    told = np.concatenate([settled, np.full(len(neighbours), -1)])
    groups = _merge(articles, _links(articles, neighbours), told)
    if subjects is not None:
        groups = _by_company(articles, groups, subjects, days, told >= 0)
    return Grouping(groups, neighbours, cosines)


def _by_company(
    articles: Groups, groups: Ints, subjects: Ints, days: Floats, settled: Bools
) -> Ints:
    """Notices leave their kind for their own company's story, which lone articles may join."""
    notice = np.isin(groups, kinds_of_notice(pd.Series(subjects), pd.Series(groups)))
    if not notice.any():
        return groups
    loose = (notice | (np.bincount(groups)[groups] == 1)) & ~settled
    order = np.argsort(days, kind="stable")
    links = same_subject(subjects, order[(loose | ~notice)[order]])
    found = _merge(articles, links, np.where(loose, -1, groups), _LAST_COMPANY_BAR)
    stay = notice & (np.bincount(found)[found] < _FEWEST_OF_A_COMPANY)
    stay |= notice & settled
    return np.unique(np.where(stay, -1 - groups, found), return_inverse=True)[1]


def _merge(articles: Groups, links: Sparse, told: Ints, last_bar: float = _LAST_BAR) -> Ints:
    """Each article's group. Those that are `told` in a story start in it, and -1 starts alone."""
    kinds, group_of = np.unique(np.where(told < 0, -1 - np.arange(len(told)), told), False, True)
    groups, fixed = articles.joined(group_of), kinds >= 0
    links = _summed(links, group_of)

    bars = iter(np.geomspace(_FIRST_BAR, last_bar, _FALLING_ROUNDS))
    while True:
        bar = next(bars, last_bar)
        into = _round(groups, links, fixed, bar)
        if into.max() + 1 < len(into):
            groups, links = groups.joined(into), _summed(links, into)
            group_of[:] = into[group_of]
            fixed = np.bincount(into, fixed) > 0
        elif bar <= last_bar:
            return group_of


def _links(articles: Groups, by_words: Ints) -> Sparse:
    """(articles, articles), symmetric. A new article shares one link's weight among its neighbours.

    The closest get the most.
    """
    count, new = len(articles.sizes), len(by_words)
    old = count - new
    by_code = dense_neighbours(articles.codes, _NEIGHBOURS, articles.codes[old:] if old else None)[
        0
    ]
    near = np.hstack([by_words, by_code])
    ones = np.repeat(np.arange(old, count, dtype=np.int32), near.shape[1])
    real = (near.ravel() >= 0) & (near.ravel() != ones)
    pairs = sparse.csr_matrix(
        (real[real], (ones[real], near.ravel()[real])), (count, count)
    ).tocoo()
    ones, others = pairs.row, pairs.col
    order = np.lexsort((-articles.closeness(ones, others), ones))
    weights = (1 + np.arange(len(ones)) - np.searchsorted(ones, ones)) ** -0.5
    weights /= np.bincount(ones, weights)[ones]
    # Settled articles send no links, so those that reach them count for both directions.
    weights[others[order] < old] *= 2
    links = sparse.csr_matrix((weights, (ones, others[order])), (count, count))
    return links + links.T


def _summed(links: Sparse, into: Ints) -> Sparse:
    total = membership(into)
    return sparse.csr_matrix(total @ links @ total.T)


def _round(groups: Groups, links: Sparse, fixed: Bools, bar: float) -> Ints:
    """The group that each goes into."""
    sizes, pairs = groups.sizes, links.tocoo()
    larger, smaller = pairs.row, pairs.col
    once = (sizes[larger] > sizes[smaller]) | (
        (sizes[larger] == sizes[smaller]) & (larger < smaller)
    )
    once &= ~(fixed[larger] & fixed[smaller])
    larger, smaller = larger[once], smaller[once]
    linked = pairs.data[once] / (2 * sizes[smaller])
    scale = (linked / _USUAL_LINKS) ** _LINK_POWER * (sizes**_SIZE_POWER)[larger]
    scores = groups.closeness(larger, smaller, bar / scale) * scale

    close = np.flatnonzero(scores > bar)
    close = close[np.argsort(-scores[close], kind="stable")]
    larger, smaller = larger[close], smaller[close]
    # Only the smaller of a pair may ask to join, or a stray article could tie two large stories
    # together. A settled story never asks, so no two of them can meet.
    askers = np.where(fixed[smaller], larger, smaller)
    ends = np.column_stack([larger, smaller])
    group, first = np.unique(ends, return_index=True)
    best = first[askers[first // 2] == group] // 2
    requests = sparse.coo_matrix((np.ones(len(best)), (larger[best], smaller[best])), links.shape)
    return np.asarray(connected_components(requests, directed=False)[1])
