"""How often an article's nearest others carry its label.

Callers pass one row for each group of copies, so a copy is never a hit. Equal scores are ordered
at random for every query, because files are often sorted by label.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from newsloom.arrays import Bools, Floats, Ints, Sparse

TOP = 10
PAPER_LABELS = 71
PAPER_TABLE_ONE = (36, 17, 18)  # rose, fell, same
RECALLS = np.array([0.01, 0.02, 0.05, *np.arange(1, 11) / 10])
_BLOCK_CELLS = 500_000
_RESOLUTION = 2.0**20  # Scores nearer than its inverse are equal, as float32 cannot tell more.
_TIE_BITS = 16

Vectors = Floats | Sparse


@dataclass(frozen=True)
class Trial:
    """`queries` rank `candidates`. Both are rows, and no query finds itself."""

    labels: Ints  # of every row, from 0
    queries: Ints
    candidates: Ints
    seed: int = 0

    @classmethod
    def among(cls, labels: Ints, rows: Ints, most_queries: int) -> "Trial":
        """The rows rank one another. A label that only one of them has makes no query."""
        shared = rows[np.bincount(labels[rows])[labels[rows]] > 1]
        return cls(labels, np.random.default_rng(0).permutation(shared)[:most_queries], rows)

    def chance(self) -> Floats:
        """Each query's precision under a random ranking."""
        sizes = np.bincount(self.labels[self.candidates], minlength=self.labels.max() + 1)
        itself = np.isin(self.queries, self.candidates)
        return np.asarray(
            (sizes[self.labels[self.queries]] - itself) / (len(self.candidates) - itself)
        )

    def _hits(self, vectors: Vectors, asked: Vectors | None) -> Iterator[Bools]:
        """For a block of queries at a time, whether each rank holds the query's label."""
        rng, columns = np.random.default_rng(self.seed), vectors[self.candidates].T
        columns = columns if isinstance(columns, np.ndarray) else columns.tocsr()
        asked, labels = vectors if asked is None else asked, self.labels[self.candidates]
        size = max(_BLOCK_CELLS // len(self.candidates), 1)
        for start in range(0, len(self.queries), size):
            rows = self.queries[start : start + size]
            scores = asked[rows] @ columns
            scores = scores if isinstance(scores, np.ndarray) else scores.toarray()
            # One integer holds the score, then a random number, then the hit: sorting those is
            # several times quicker than an argsort.
            keys = np.rint(scores * -_RESOLUTION).astype(np.int64)
            keys <<= _TIE_BITS
            ties = rng.integers(2**_TIE_BITS, size=keys.shape, dtype=np.uint16)
            keys |= (ties & ~np.uint16(1)) | (self.labels[rows, None] == labels)
            keys[rows[:, None] == self.candidates] = 2**62
            keys.sort(axis=1)
            yield (keys & 1).astype(bool)

    def _top(self, hits: Bools) -> Floats:
        return np.asarray(hits[:, : min(TOP, len(self.candidates) - 1)].mean(axis=1))

    def precision(self, vectors: Vectors, asked: Vectors | None = None) -> Floats:
        """Each query's P@10, by dot product. Queries take their rows from `asked`, if given."""
        return np.concatenate([self._top(hits) for hits in self._hits(vectors, asked)])

    def precision_and_curve(
        self, vectors: Vectors, asked: Vectors | None = None
    ) -> tuple[Floats, Floats]:
        """The same, and each query's precision on reaching each of `RECALLS`."""
        tops, curves = [], []
        for hits in self._hits(vectors, asked):
            tops.append(self._top(hits))
            for own in hits:
                ranks = np.flatnonzero(own) + 1
                needed = np.ceil(RECALLS * len(ranks) - 1e-9).astype(int)
                curves.append(needed / ranks[needed - 1])
        return np.concatenate(tops), np.array(curves)


def mean_interval(values: Floats, groups: Ints) -> tuple[float, float, float]:
    """The mean with its 95% interval, where only different `groups` are independent.

    Given each query's difference between two methods, this is their paired interval.
    """
    mean, group = float(values.mean()), np.unique(groups, return_inverse=True)[1]
    sums = np.bincount(group, values - mean)
    if (count := len(sums)) < 2:
        return mean, mean - 1, mean + 1
    error = np.sqrt((sums**2).sum() * count / (count - 1)) / len(values)
    reach = float(stdtrit(count - 1, 0.975) * error)
    return mean, mean - reach, mean + reach


def table_one(before: Vectors, after: Vectors, labels: Ints, rows: Ints, seed: int = 0) -> Ints:
    """Yanagimoto's Table 1: of these rows, how many saw their top ten's hits rise, fall or stay."""
    trial = Trial(labels, rows, rows, seed)
    change = trial.precision(after) - trial.precision(before)
    return np.array([(change > 0).sum(), (change < 0).sum(), (change == 0).sum()])


def drawn_table_one(before: Vectors, after: Vectors, labels: Ints, rows: Ints, draws: int) -> Ints:
    """(draws, 3): Table 1 for random sets of as many rows as the paper had."""
    rng = np.random.default_rng(0)
    sets = (rng.permutation(rows)[:PAPER_LABELS] for _ in range(draws))
    return np.array([table_one(before, after, labels, own, i) for i, own in enumerate(sets)])


def neighbours_kept(unit_codes: Floats, places: Floats, queries: Ints, reach: int) -> float:
    """The share of the queries' ten nearest by code that are among their `reach` nearest places."""
    from scipy.spatial import KDTree

    count, reach = min(TOP, len(places) - 1), min(reach, len(places) - 1)
    cosines = unit_codes[queries] @ unit_codes.T
    cosines[np.arange(len(queries)), queries] = -np.inf
    true = np.argpartition(cosines, -count, axis=1)[:, -count:]
    shown = KDTree(places).query(places[queries], reach + 1)[1]
    return float((true[:, :, None] == shown[:, None, :]).any(axis=2).mean())
