"""How one story unfolded: its articles in order, with the days that matter marked."""

import numpy as np
import pandas as pd

from newsloom.analysis.stories.groups import key_words_of
from newsloom.analysis.stories.turns import turning_points
from newsloom.arrays import Bools, Floats, Sparse, top_indices
from newsloom.runs.run import Run

FIRST, TURN, PEAK, LATEST = "First report", "Turning point", "Peak", "Latest"
_NEW_WORDS = 4
_OPENING = 4  # reports that open a phase, with the rest of their day
_SHORTEST = 4  # entries that tell a story in short


class Chronology:
    """`entries` has a row for each group of copies, by its earliest article's row, oldest first.

    Its columns are `day`, `copies` (the other rows), `mark` (empty for most) and, at a turning
    point, the `words` that came in. Without dates the most typical come first, and none is marked.
    """

    def __init__(self, run: Run, members: pd.DataFrame, among: Bools | None) -> None:
        self._run, self._fit = run, members["fit"]
        members = members.assign(
            date=run.stored_articles["date"], original=run.copy_of[members.index]
        )
        members = members.sort_values(["date", "fit"], ascending=[True, False], kind="stable")
        copies = members.groupby("original").groups
        entries = members.drop_duplicates("original").assign(mark="", words="")
        entries["copies"] = [copies[own][1:].tolist() for own in entries["original"]]
        if (dated := entries.dropna(subset="day"))["day"].nunique() > 1:
            self._mark(entries, dated, members["day"])
        if among is not None:
            entries = entries[entries["original"].isin(run.copy_of[among])]
        self.entries = entries[["day", "copies", "mark", "words"]]

    @property
    def in_short(self) -> pd.DataFrame:
        """The marked entries. If they are few, the most telling headlines join them."""
        marked = self.entries["mark"] != ""
        best = self._fit[self.entries.index[~marked]].nlargest(max(_SHORTEST - marked.sum(), 0))
        return self.entries[marked | self.entries.index.isin(best.index)]

    def _mark(self, entries: pd.DataFrame, dated: pd.DataFrame, days: pd.Series) -> None:
        words = key_words_of(self._run.counts, dated.index.to_numpy(), self._run.idf)
        cuts = [0, *turning_points(words, dated["day"].to_numpy().astype(np.int64)), len(dated)]
        entries.loc[dated.index[-1], "mark"] = LATEST
        peak = peak_days(pd.DataFrame({"story": 0, "day": days})).iloc[0]
        if len(busiest := dated[dated["day"] == peak]) > 1:
            entries.loc[busiest["fit"].idxmax(), "mark"] = PEAK
        for before, start, stop in zip(cuts, cuts[1:], cuts[2:], strict=False):
            change = _mean(words[start:stop]) - _mean(words[before:start])
            # Of the phase's first reports, the one that tells best of what is new.
            day = dated["day"].iloc[min(start + _OPENING, stop) - 1]
            opening = slice(start, int(dated["day"].searchsorted(day, "right")))
            change = (change + _mean(words[opening]) - _mean(words[before:start])) / 2
            row = (dated["fit"].iloc[opening] * (words[opening] @ change)).idxmax()
            new = ", ".join(self._run.words[word] for word in top_indices(change, _NEW_WORDS))
            entries.loc[entries.index == row, ["mark", "words"]] = [TURN, new]
        entries.loc[dated.index[0], "mark"] = FIRST


def _mean(rows: Sparse) -> Floats:
    return np.asarray(rows.mean(axis=0)).ravel()


def peak_days(articles: pd.DataFrame) -> pd.Series:
    """Each story's busiest day. Of several, it is the one nearest to the story's middle."""
    days = articles.groupby(["story", "day"]).size().reset_index(name="count")
    middle = articles.groupby("story")["day"].median()
    days["away"] = (days["day"] - middle.reindex(days["story"]).to_numpy()).abs()
    days = days.sort_values(["count", "away"], ascending=[False, True], kind="stable")
    return days.drop_duplicates("story").set_index("story")["day"]
