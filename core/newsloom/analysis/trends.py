"""Shares over time. A period without articles is a gap, never a zero."""

import numpy as np
import pandas as pd

from newsloom.analysis.guessing import wilson
from newsloom.analysis.timeline import name_only_months
from newsloom.arrays import Ints
from newsloom.corpus.cells.strays import without_strays

_PERIODS = {"D": 1, "W": 7, "M": 30.4, "Q": 91.3, "Y": 365.25}


def periods(dates: pd.Series) -> tuple[Ints, pd.DatetimeIndex]:
    """Each date's period, and every period's start. Periods are as short as the counts allow.

    A blank or stray date is in no period, and gets -1.
    """
    dates = without_strays(dates)
    days = (dates.max() - dates.min()).days + 1
    most = np.clip(dates.count() // 40, 8, 60)
    shortest = 30 if name_only_months(dates) else 1
    fits = (name for name, size in _PERIODS.items() if size >= shortest and days / size <= most)
    own = pd.PeriodIndex(dates.dt.to_period(next(fits, "Y")))
    every = pd.period_range(own.min(), own.max())
    return np.asarray(every.get_indexer(own)), every.to_timestamp()


def tally(period: Ints, kind: Ints, shape: tuple[int, int]) -> Ints:
    cells = (period * shape[1] + kind)[period >= 0]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def counted_shares(dates: pd.Series, kind: Ints, kinds: int) -> pd.DataFrame:
    """A row for each period and kind: its `share`, with a 95% interval from `low` to `high`."""
    period, starts = periods(dates)
    counts = tally(period, kind, (len(starts), kinds))
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.maximum(totals, 1)
    low, high = wilson(shares, np.maximum(totals, 1))
    table = pd.DataFrame(
        {"period": starts.repeat(kinds), "kind": np.tile(range(kinds), len(starts))}
    )
    for name, values in (("share", shares), ("low", low), ("high", high)):
        table[name] = np.where(totals > 0, values, np.nan).ravel()
    return table.assign(articles=totals.repeat(kinds))
