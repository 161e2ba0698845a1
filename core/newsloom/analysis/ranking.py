"""Ranking articles against a query, and telling a real match from the best of a bad lot."""

import numpy as np

from newsloom.arrays import Bools, Floats, Ints, Sparse, one_of_each, top_indices
from newsloom.models.weighting import presence, with_values

GRADES = ("loose", "fair", "close")
LOOSE, FAIR, CLOSE = range(3)
# The TF-IDF cosines from which a match is fair and close. Between two long articles on different
# subjects it is about 0.05, and among the reports of one event mostly above 0.2.
_COSINES = (0.12, 0.2)
# One word adds at most this to such a cosine, or "Penguins win" would be close to Penguin Group.
_MOST_FROM_A_WORD = 0.11
# A few typed words have a low cosine with any long article, so it is also enough that the article
# holds these shares of the query's weight.
_SHARES = (0.5, 0.8)


def best_of_each_family(scores: Floats, family_of: Ints, copy_of: Ints, count: int) -> Ints:
    """The top rows, one a family. Rows scored -inf never appear, and copies never appear twice.

    Where there are too few families, other stories from the same templates fill the list.
    """
    reach = 20 * count
    while True:
        rows = top_indices(scores, reach)
        rows = rows[scores[rows] > -np.inf]
        leaders = one_of_each(rows, family_of)
        if len(leaders) >= count:
            return leaders[:count]
        if len(rows) < reach:
            others = one_of_each(rows, copy_of)
            kept = np.union1d(leaders, others[~np.isin(others, leaders)][: count - len(leaders)])
            return rows[np.isin(rows, kept)]
        reach *= 20


def grades(queries: Sparse, articles: Sparse, sizes: Ints) -> Ints:
    """(articles, queries): LOOSE, FAIR or CLOSE, by the words that the two share.

    Both hold TF-IDF rows. The code's own cosine cannot tell, since it is about 0.9 for the nearest
    of anything. One shared word may be chance, unless it is all of a query's `sizes` words.
    """
    held = presence(articles)
    products = (articles.multiply(query).minimum(_MOST_FROM_A_WORD) for query in queries)
    cosines = np.column_stack([np.asarray(own.sum(axis=1)).ravel() for own in products])
    shares = (held @ queries.power(2).T).toarray()
    enough = (held @ presence(queries).T).toarray() >= np.minimum(sizes, 2)
    steps = np.maximum(np.searchsorted(_COSINES, cosines), np.searchsorted(_SHARES, shares))
    return np.asarray(steps * enough)


def only_words(rows: Sparse, kept: Bools) -> Sparse:
    """The same rows, with nothing in the other columns."""
    fewer = with_values(rows, rows.data * kept[rows.indices]).copy()
    fewer.eliminate_zeros()
    return fewer


def surprises(counts: Sparse, holders: Ints, articles: int, unseen: int = 0) -> Floats:
    """Each row's mean, over its distinct words, of how rare they are: -log(share of articles)."""
    rarity = np.log((articles + 1) / (holders[counts.indices] + 0.5))
    sizes = np.diff(counts.indptr)
    totals = np.bincount(np.repeat(np.arange(len(sizes)), sizes), rarity, len(sizes))
    return np.asarray(
        (totals + unseen * np.log(2 * (articles + 1))) / np.maximum(sizes + unseen, 1)
    )
