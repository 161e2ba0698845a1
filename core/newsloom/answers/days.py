"""Articles' days, and how a sentence names them."""

import pandas as pd
from babel.dates import format_interval

from newsloom.analysis.timeline import name_only_months
from newsloom.arrays import Bools
from newsloom.corpus.cells.strays import without_strays
from newsloom.corpus.report import counted


class Days:
    """`dates` has each article's date. A stray one, such as a mistyped year, counts as none."""

    def __init__(self, articles: pd.DataFrame) -> None:
        self.dates: pd.Series = without_strays(articles["date"])
        self.days: pd.Series = self.dates.dt.normalize()
        self._monthly = name_only_months(self.dates)

    def span(self, first: pd.Timestamp, last: pd.Timestamp | None = None) -> str:
        """Such as "2 – 9 Mar 1987", or in months if the dates name only months. "" for no date."""
        if pd.isna(first):
            return ""
        ends, form = (first.date(), (last or first).date()), "yMMM" if self._monthly else "yMMMd"
        return " ".join(format_interval(*ends, form, locale="en_GB").split())

    def on(self, day: pd.Timestamp) -> str:
        return f"{'in' if self._monthly else 'on'} {self.span(day)}"

    def extent(self, among: Bools | None = None) -> str:
        """How many some articles are, and from when to when."""
        days = self.days if among is None else self.days[among]
        return ", ".join(
            filter(None, [counted(len(days), "article"), self.span(days.min(), days.max())])
        )
