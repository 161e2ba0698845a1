"""Ranking articles against a query, and telling a real match from the best of a bad lot."""

from dataclasses import dataclass

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, top_indices

_HELD = 0.33


def best_of_each_family(scores: Floats, family_of: Ints, copy_of: Ints, count: int) -> Ints:
    """The top rows, one a family. Rows scored -inf never appear, and copies never appear twice.

    Where there are too few families, other stories from the same templates fill the list.
    """
    reach = 20 * count
    while True:
        rows = top_indices(scores, reach)
        rows = rows[scores[rows] > -np.inf]
        leaders = _first_of_each(rows, family_of)
        if len(leaders) >= count:
            return leaders[:count]
        if len(rows) < reach:
            others = _first_of_each(rows, copy_of)
            kept = np.union1d(leaders, others[~np.isin(others, leaders)][: count - len(leaders)])
            return rows[np.isin(rows, kept)]
        reach *= 20


def _first_of_each(rows: Ints, group_of: Ints) -> Ints:
    return rows[np.sort(np.unique(group_of[rows], return_index=True)[1])]


def strength(scores: Floats, usual: Floats) -> list[str]:
    """Close from the median of the `usual` top-ten scores, and loose in their lowest tenth."""
    steps = np.searchsorted(np.quantile(usual, [0.1, 0.5]), scores, side="right")
    return [("loose", "fair", "close")[step] for step in steps]


@dataclass(frozen=True)
class Familiarity:
    """Whether a text is of the corpus's world.

    The code cannot tell: it maps any text to somewhere among the articles. So a text is foreign
    when its words are unusual here and no article has a high cosine with it, both by the standard
    that the corpus's own articles set. A few typed words cannot reach that standard, so it must
    also be that no article holds much of the text's weight.
    """

    surprise_limit: float
    overlap_limit: float

    @classmethod
    def of(cls, surprises: Floats, overlaps: Floats) -> "Familiarity":
        return cls(float(np.quantile(surprises, 0.95)), float(np.quantile(overlaps, 0.1)))

    def is_foreign(self, surprise: float, overlap: float, held: float) -> bool:
        return surprise > self.surprise_limit and overlap < self.overlap_limit and held < _HELD


def surprises(counts: Sparse, holders: Ints, articles: int, unseen: int = 0) -> Floats:
    """Each row's mean, over its distinct words, of how rare they are: -log(share of articles)."""
    rarity = np.log((articles + 1) / (holders[counts.indices] + 0.5))
    sizes = np.diff(counts.indptr)
    totals = np.bincount(np.repeat(np.arange(len(sizes)), sizes), rarity, len(sizes))
    return np.asarray(
        (totals + unseen * np.log(2 * (articles + 1))) / np.maximum(sizes + unseen, 1)
    )
