import numpy as np
import pandas as pd
import pytest

from newsloom.analysis.trends import counted_shares, periods
from newsloom.corpus.cells.strays import stray_dates

YEAR = list(pd.date_range("2023-01-02", "2023-12-30"))


def dates(*parts):
    return pd.Series(pd.to_datetime([day for part in parts for day in part]))


@pytest.mark.parametrize(
    ("usual", "strays"),
    [
        (YEAR, ["2050-01-01"]),
        (YEAR, ["1923-05-01", "2032-02-02", "2203-01-01"]),
        (YEAR, ["1970-01-01"] * 500),
        (YEAR[:9], ["2022-01-03"]),
        ([*YEAR, None, "2024-05-01"], []),
        (YEAR[:74] + list(pd.date_range("2031-01-01", periods=44)), []),
        (list(pd.date_range("1969-06-01", periods=400)), []),
        (["2001-01-01", "2020-01-01"], []),
        ([None], []),
    ],
)
def test_only_a_few_dates_beyond_a_wide_gap_are_stray(usual, strays):
    assert stray_dates(dates(usual, strays)).tolist() == [False] * len(usual) + [True] * len(strays)


def test_stray_and_blank_dates_change_no_chart():
    untidy = dates(YEAR, ["2050-01-01", None])
    assert periods(untidy)[0][-2:].tolist() == [-1, -1]
    kinds = np.arange(len(untidy)) % 2
    assert counted_shares(untidy, kinds, 2).equals(counted_shares(dates(YEAR), kinds[:-2], 2))
