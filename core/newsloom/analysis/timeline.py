"""Volume and tone by day, week or month. A period with no articles has no tone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from newsloom.arrays import Floats, Ints
from newsloom.errors import check_choice

PERIODS = {"day": "D", "week": "W", "month": "M", "year": "Y"}
_DAYS = {"day": 1, "week": 7, "month": 30.4, "year": 365.25}
_USUAL_BARS, _MOST_BARS = 100, 2000


def name_only_months(dates: pd.Series) -> bool:
    """If so, the days between them are no gaps in the news."""
    days = dates.dropna().dt.normalize()
    return bool((days.dt.day == 1).all() and days.nunique() > 1)


@dataclass(frozen=True)
class Calendar:
    """Every period from one day to another. Weeks start on Monday."""

    period: str
    periods: pd.PeriodIndex

    @staticmethod
    def choices(dates: pd.Series) -> list[str]:
        """The periods that these dates can be charted by, shortest first."""
        days = (dates.max() - dates.min()).days + 1
        shortest = 30 if name_only_months(dates) else 1
        fits = [name for name, size in _DAYS.items() if shortest <= size >= days / _MOST_BARS]
        return [name for name in fits if name != "year" or days > 2 * _DAYS[name]] or ["year"]

    @classmethod
    def over(cls, dates: pd.Series, period: str | None = None) -> Self:
        """With no `period`, or one that does not suit the dates, the shortest that reads well."""
        if period is not None:
            check_choice("period", period, *PERIODS)
        choices, days = cls.choices(dates), (dates.max() - dates.min()).days + 1
        if period is None or period not in choices:
            period = next((own for own in choices if days / _DAYS[own] <= _USUAL_BARS), choices[-1])
        return cls(period, pd.period_range(dates.min(), dates.max(), freq=PERIODS[period]))

    def __len__(self) -> int:
        return len(self.periods)

    def places(self, dates: pd.Series) -> Ints:
        """Each date's period, or -1."""
        own = pd.PeriodIndex(dates.dt.to_period(PERIODS[self.period]))
        return np.asarray(self.periods.get_indexer(own))

    def table(self, dates: pd.Series, tones: Floats) -> pd.DataFrame:
        """A row a period: its `first` and `last` day, its `articles` and their mean `tone`."""
        counts, means = counts_and_means(self.places(dates), tones, len(self))
        days = {"first": self.periods.start_time, "last": self.periods.end_time.normalize()}
        return pd.DataFrame(days | {"articles": counts, "tone": means})


def counts_and_means(groups: Ints, values: Floats, size: int) -> tuple[Ints, Floats]:
    """Each group's size, and the mean of those of its values that are known. -1 is no group."""
    known = (groups >= 0) & ~np.isnan(values)
    sums = np.bincount(groups[known], values[known], size)
    with np.errstate(invalid="ignore"):
        means = sums / np.bincount(groups[known], minlength=size)
    return np.bincount(groups[groups >= 0], minlength=size), means
