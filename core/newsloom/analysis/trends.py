"""Shares over time. A period without articles is a gap, never a zero."""

import numpy as np
import pandas as pd

from newsloom.analysis.guessing import wilson
from newsloom.arrays import Floats, Ints
from newsloom.corpus.cells.strays import stray_dates

_PERIODS = {"D": 1, "W": 7, "M": 30.4, "Q": 91.3, "Y": 365.25}
_DRAWS = 300


def periods(dates: pd.Series) -> tuple[Ints, pd.DatetimeIndex]:
    """Each date's period, and every period's start. Periods are as short as the counts allow.

    A blank or stray date is in no period, and gets -1.
    """
    dates = dates.mask(stray_dates(dates))
    days = (dates.max() - dates.min()).days + 1
    most = np.clip(dates.count() // 40, 8, 60)
    # Dates that name only a month must not leave the days between as gaps.
    shortest = 30 if (dates.dropna().dt.day == 1).all() else 1
    fits = (name for name, size in _PERIODS.items() if size >= shortest and days / size <= most)
    own = pd.PeriodIndex(dates.dt.to_period(next(fits, "Y")))
    every = pd.period_range(own.min(), own.max())
    return np.asarray(every.get_indexer(own)), every.to_timestamp()


def tally(period: Ints, kind: Ints, shape: tuple[int, int]) -> Ints:
    cells = (period * shape[1] + kind)[period >= 0]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def share_table(starts: pd.DatetimeIndex, totals: Ints, shares: tuple[Floats, ...]) -> pd.DataFrame:
    """A row for each period and kind, from (periods, kinds) arrays of share, low and high."""
    kinds = shares[0].shape[1]
    table = pd.DataFrame(
        {"period": starts.repeat(kinds), "kind": np.tile(range(kinds), len(starts))}
    )
    for name, values in zip(("share", "low", "high"), shares, strict=True):
        table[name] = np.where(totals[:, None] > 0, values, np.nan).ravel()
    return table.assign(articles=totals.repeat(kinds))


def counted_shares(dates: pd.Series, kind: Ints, kinds: int) -> pd.DataFrame:
    """Shares of something known for every article, with 95% intervals."""
    period, starts = periods(dates)
    counts = tally(period, kind, (len(starts), kinds))
    sizes = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return share_table(starts, counts.sum(axis=1), (counts / sizes, *wilson(counts / sizes, sizes)))


def guessed_shares(dates: pd.Series, labels: Ints, guesses: Ints, confusion: Ints) -> pd.DataFrame:
    """Shares of labels that are only guessed where `labels` is -1, with 95% intervals.

    Counting guesses would carry the classifier's bias. Instead, each of many draws takes error
    rates that fit the cross-validated `confusion` (label by guess), and finds by EM the true shares
    that would have led to the guesses seen. Few labels therefore give wide intervals.
    """
    period, starts = periods(dates)
    shape, rng = (len(starts), len(confusion)), np.random.default_rng(0)
    known = tally(period[labels >= 0], labels[labels >= 0], shape)
    guessed = tally(period[labels < 0], guesses[labels < 0], shape)

    def dirichlet(counts: Floats) -> Floats:
        draws = rng.gamma(counts, size=(_DRAWS, *counts.shape)) + 1e-12
        return np.asarray(draws / draws.sum(axis=-1, keepdims=True))

    errors, seen = dirichlet(confusion + 1 / shape[1]), dirichlet(guessed + 1 / shape[1])
    true = np.full_like(seen, 1 / shape[1])
    for _ in range(60):
        true *= (seen / (true @ errors)) @ errors.transpose(0, 2, 1)
    totals, unknown = (known + guessed).sum(axis=1), guessed.sum(axis=1, keepdims=True)
    mixed = known.sum(axis=1, keepdims=True) * dirichlet(known + 1 / shape[1])
    draws = (mixed + unknown * true) / np.maximum(totals, 1)[:, None]
    share = (known + unknown * true.mean(axis=0)) / np.maximum(totals, 1)[:, None]
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    return share_table(starts, totals, (share, np.minimum(low, share), np.maximum(high, share)))
