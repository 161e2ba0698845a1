"""Which words and units go with one class of labels. Intervals are Bonferroni-corrected."""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from newsloom.arrays import Bools, Floats, Sparse
from newsloom.models.weighting import holders

FEWEST_HOLDERS = 4


def word_leanings(counts: Sparse, first: Bools) -> pd.DataFrame:
    """The log odds ratio of holding a word, `first` rows against the others, by column."""
    held = np.array([holders(counts[first]), holders(counts[~first])])
    tested = np.flatnonzero(held.sum(axis=0) >= FEWEST_HOLDERS)
    with_it = held[:, tested] + 0.5
    without = np.array([[first.sum()], [(~first).sum()]]) - held[:, tested] + 0.5
    odds = np.log(with_it / without)
    error = np.sqrt((1 / with_it + 1 / without).sum(axis=0))
    table = _with_intervals(odds[0] - odds[1], error, ndtri(1 - 0.025 / max(len(tested), 1)))
    return table.assign(articles=held[:, tested].sum(axis=0)).set_axis(tested)


def unit_leanings(activations: Floats, first: Bools) -> pd.DataFrame:
    """The difference in each unit's mean, in its standard deviations, by Welch's test."""
    scaled = activations / (activations.std(axis=0) + 1e-9)
    sides = [scaled[first], scaled[~first]]
    error = np.sqrt(sum(side.var(axis=0, ddof=1) / len(side) for side in sides)) + 1e-9
    reach = stdtrit(min(map(len, sides)) - 1, 1 - 0.025 / activations.shape[1])
    return _with_intervals(sides[0].mean(axis=0) - sides[1].mean(axis=0), error, reach)


def _with_intervals(lean: Floats, error: Floats, reach: float) -> pd.DataFrame:
    low, high = lean - reach * error, lean + reach * error
    columns = {"lean": lean, "low": low, "high": high, "z": lean / error}
    return pd.DataFrame(columns | {"clear": (low > 0) | (high < 0)})
