"""Groups of articles, kept as sums, and how close two of them are in words, code and time."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, in_runs, membership, unit_rows
from newsloom.models.compute.kernels import kernel
from newsloom.models.weighting import key_words, row_lengths

# An article's strongest words say what it is about. The rest are shared by its whole subject.
KEY_WORDS = 60
_CODE_SHARE = 0.5  # of the likeness of two groups; their words give the rest
_FADE_DAYS = 28  # in which the pull of a story falls to a third
_FAR_APART = 0.3  # what is left of the likeness of two articles that are years apart
# Long articles on one subject have much in common, whatever their story, so their likeness counts
# for less than that of headlines. With no dates to tell them apart, it counts for less again.
_LONG, _LONG_UNDATED = 0.76, 0.6
_PAIRS_AT_A_TIME = 500_000


def key_words_of(counts: Sparse, rows: Ints, idf: Floats) -> Sparse:
    """The TF-IDF of the `KEY_WORDS` strongest words in each of some rows, at length one."""
    parts = [key_words(counts[own], idf, KEY_WORDS) for own in in_runs(rows)]
    return sparse.vstack(parts, format="csr")


def in_days(dates: pd.Series) -> Floats:
    """Dates as numbers of days, and NaN for none."""
    return ((dates - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


@kernel
def _pair_products(
    rows: tuple[Ints, Ints, Floats], columns: int, ones: Ints, others: Ints
) -> Floats:
    starts, words, weights = rows
    products, spread = np.zeros(len(ones), np.float32), np.zeros(columns, np.float32)
    for pair, one in enumerate(ones):
        if pair == 0 or ones[pair - 1] != one:
            for entry in range(starts[one], starts[one + 1]):
                spread[words[entry]] = weights[entry]
        total = np.float32(0)
        for entry in range(starts[others[pair]], starts[others[pair] + 1]):
            total += spread[words[entry]] * weights[entry]
        products[pair] = total
        if pair + 1 == len(ones) or ones[pair + 1] != one:
            for entry in range(starts[one], starts[one + 1]):
                spread[words[entry]] = 0
    return products


def pair_products(rows: Sparse, ones: Ints, others: Ints) -> Floats:
    """The dot product of each pair of rows. It is quickest when `ones` is sorted and the longer."""
    arrays = (rows.indptr, rows.indices, rows.data)
    return _pair_products(arrays, rows.shape[1], ones.astype(np.int64), others.astype(np.int64))


@dataclass(frozen=True)
class Groups:
    """Each array has a row for each group, which holds the sum over its articles."""

    sizes: Floats
    words: Sparse  # `key_words_of`
    codes: Floats  # each at length one
    coded: Floats  # the share of an article's words that its code could take into account
    times: Floats  # (groups, 3): the dated articles, their days and their squared days
    fade_days: float
    length: float  # of a typical article, from 0 for a headline to 1 for a long text

    @classmethod
    def of_articles(cls, words: Sparse, codes: Floats, coded: Floats, days: Floats) -> Self:
        """Every article by itself. `words` are its key words, and a missing day is NaN."""
        dated = ~np.isnan(days)
        days = np.where(dated, days - days[dated].min(initial=np.inf), 0)
        # Dates that name only a week or a month need a slower clock.
        step = np.diff(np.unique(days[dated].round())).min(initial=31)
        length = min(np.median(np.diff(words.indptr)) / KEY_WORDS, 1)
        return cls(
            np.ones(len(days), np.float32),
            words,
            unit_rows(codes),
            coded,
            np.column_stack([dated, days, days**2]),
            max(_FADE_DAYS, 4 * step),
            float(length),
        )

    def joined(self, into: Ints) -> Self:
        """The groups that arise when each of these goes into the one given."""
        total = membership(into)
        sums = ("sizes", "words", "codes", "coded", "times")
        return replace(self, **{name: total @ getattr(self, name) for name in sums})

    def closeness(self, ones: Ints, others: Ints, needed: Floats | float = 0) -> Floats:
        """From 0 to 1 for each pair of groups: their likeness, less for being apart in time.

        A pair that time alone keeps below what is `needed` gets 0.
        """
        length, coded = row_lengths(self.words), self.coded / self.sizes
        means, found = self.codes / self.sizes[:, None], np.zeros(len(ones))
        least = np.broadcast_to(needed, len(ones))
        for start in range(0, len(ones), _PAIRS_AT_A_TIME):
            block = slice(start, start + _PAIRS_AT_A_TIME)
            nearness = self._nearness(ones[block], others[block])
            close = np.flatnonzero(nearness >= least[block])
            one, other = ones[start + close], others[start + close]
            words = pair_products(self.words, one, other) / (length[one] * length[other])
            # Codes of one subject all look alike. Squaring their mean cosine spreads the high end.
            codes = np.maximum(_dense_products(means, one, other), 0) ** 2
            share = _CODE_SHARE * np.minimum(coded[one], coded[other])
            found[start + close] = (share * codes + (1 - share) * words) * nearness[close]
        return found

    def _nearness(self, ones: Ints, others: Ints) -> Floats:
        dated = self.times[:, 0]
        mean, square = (self.times[:, 1:] / np.maximum(dated, 1)[:, None]).T
        # The root mean square of the days between an article of one and an article of the other.
        gap = np.sqrt(np.maximum(square[ones] + square[others] - 2 * mean[ones] * mean[others], 0))
        with_dates, without = (1 - (1 - own) * self.length for own in (_LONG, _LONG_UNDATED))
        nearness = _FAR_APART + (with_dates - _FAR_APART) * np.exp(-gap / self.fade_days)
        return np.where(dated[ones] * dated[others] > 0, nearness, without)


@kernel
def _dense_products(rows: Floats, ones: Ints, others: Ints) -> Floats:
    products = np.zeros(len(ones), np.float32)
    for pair in range(len(ones)):
        one, other, total = rows[ones[pair]], rows[others[pair]], np.float32(0)
        for column in range(len(one)):
            total += one[column] * other[column]
        products[pair] = total
    return products
