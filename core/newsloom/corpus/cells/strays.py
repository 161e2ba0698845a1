"""Dates far from all the others, such as a mistyped year. They stay, but no chart spans them."""

import numpy as np
import pandas as pd

from newsloom.arrays import Bools

# A quiet season is not a mistake, so a gap is wide only from this many days.
_WIDE_DAYS = 90
# What programs write where they have no date: the day from which they count.
_ZERO_DAYS = pd.to_datetime(["1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01"])


def stray_dates(dates: pd.Series) -> Bools:
    """Which dates lie beyond a gap that is over twice the span of the rest. A blank is not stray.

    Only a few at either end can be stray: more than that are a period of their own.
    """
    days = dates.to_numpy().astype("datetime64[D]")
    known = ~np.isnat(days)
    zero = np.isin(days, _ZERO_DAYS.to_numpy().astype("datetime64[D]"))
    rest = np.sort(days[known & ~zero]).astype(np.int64)
    if not len(rest):
        return np.zeros(len(days), dtype=bool)
    few = max(min(len(rest) // 5, 3), len(rest) // 100)
    low, high = rest[few], rest[-1 - few]
    wide = max(2 * (high - low), _WIDE_DAYS)
    every = np.unique(days[known]).astype(np.int64)
    gaps = np.flatnonzero(np.diff(every) > wide)
    first = max((every[at + 1] for at in gaps if every[at + 1] <= low), default=every[0])
    last = min((every[at] for at in gaps if every[at] >= high), default=every[-1])
    numbers = days.astype(np.int64)
    return np.asarray(known & ((numbers < first) | (numbers > last)))


def without_strays(dates: pd.Series) -> pd.Series:
    return dates.mask(stray_dates(dates))
