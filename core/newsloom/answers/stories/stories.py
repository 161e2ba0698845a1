"""The stories of a run, with the analyst's edits, ranked for any choice of articles."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from newsloom.analysis.stories import ranking
from newsloom.answers.stories.chronology import Chronology, peak_days
from newsloom.answers.stories.edits import ANCHORS, EDITS, StoryEdits
from newsloom.answers.stories.finding import Finding, numbered
from newsloom.answers.stories.naming import headlines_at
from newsloom.arrays import Bools, Ints, membership, one_of_each, unit_rows
from newsloom.cached import Cached
from newsloom.corpus.report import counted
from newsloom.errors import NewsloomError
from newsloom.storage.edits import checked_name

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

COLUMNS = ["story", "name", "headline", "articles", "first", "peak", "last", "tone"]
COLUMNS += ["total", "routine", "id"]
_SPARK_BARS = 40
_AROUND_PEAK = 3  # days


@dataclass(frozen=True)
class _Edited:
    numbers: Ints
    whole: pd.DataFrame  # by story: `name`, `total`, `first`, `last`, `weight` and `routine`
    edits: StoryEdits


class Stories:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run, self._days = answers, answers.run, answers.days
        self._kept = Cached[_Edited]()

    @cached_property
    def _finding(self) -> Finding:
        return Finding(self._run, self._days.dates)

    def store(self) -> None:
        """Keep what was found, so that it is found only once and later articles build on it."""
        self._finding.store()

    @cached_property
    def _articles(self) -> pd.DataFrame:
        """A row an article, before any edit. A copy has what was found for its original."""
        run = self._run
        found = self._finding.table.reindex(run.copy_of).reset_index(drop=True)
        original = run.copy_of == np.arange(len(run))
        relatives = np.bincount(run.family_of[original], minlength=len(run))[run.family_of].clip(1)
        return found.assign(
            story=found["story"].fillna(-1).astype(int),
            day=self._days.days.to_numpy(),
            original=original,
            subject=numbered(found["company"]),
            templated=1 - relatives**-0.5,  # A few of one wording may be updates of one report.
        )

    @property
    def _edited(self) -> _Edited:
        return self._kept.get(self._apply_edits, self._run.store.edits.version(EDITS))

    @property
    def _wanted(self) -> list[dict[str, Any]]:
        return list(self._run.store.edits.get(EDITS, []))

    def _apply_edits(self) -> _Edited:
        articles, wanted = self._articles, self._wanted
        anchors = [key for edit in wanted for story in edit["stories"] for key in story]
        rows = np.flatnonzero(pd.Index(self._run.keys).isin(anchors))
        found = zip(self._run.keys[rows].tolist(), articles["story"][rows].tolist(), strict=True)
        edits = StoryEdits.apply(wanted, dict(found))
        numbers, original = articles["story"].replace(edits.merged_into), articles["original"]
        days = articles["day"].groupby(numbers).agg(total="size", first="min", last="max")
        whole = ranking.judged(articles[original], numbers[original]).join(days)
        whole["name"] = articles.groupby("story")["name"].first().reindex(whole.index)
        whole.loc[list(edits.names), "name"] = list(edits.names.values())
        return _Edited(numbers.to_numpy(), whole, edits)

    @property
    def numbers(self) -> Ints:
        """Each article's story, or -1 if it stands alone. The same array until an edit."""
        return self._edited.numbers

    @property
    def names(self) -> pd.Series:
        """Each story's name, by its number."""
        return self._edited.whole["name"]

    @property
    def given(self) -> dict[int, str]:
        """The names that the analyst gave."""
        return self._edited.edits.names

    @property
    def routine(self) -> Bools:
        """Which articles are in a routine story."""
        whole = self._edited.whole
        return np.isin(self.numbers, whole.index[whole["routine"]])

    def current(self, story: int) -> int:
        """A story's number after any merges. A number that no story has is a mistake."""
        story = self._edited.edits.merged_into.get(story, story)
        if story not in self.names.index:
            raise NewsloomError(f"Run {self._run.number} has no story {story}.")
        return story

    def table(self, among: Bools | None = None) -> pd.DataFrame:
        """The stories of some articles, or of all: events first, and the most newsworthy on top.

        `articles`, `peak`, `tone`, the `headline` and its article's `id` come from those articles.
        `first`, `last` and `total` are the whole story's.
        """
        rows = np.flatnonzero((self.numbers >= 0) & (True if among is None else among))
        own = self._articles.iloc[rows].assign(
            story=self.numbers[rows], tone=self._answers.tone.values[rows]
        )
        peaks = peak_days(own)
        # The headline should show the story at its height and in its tone: no rally for a crash.
        away = (own["day"] - peaks.reindex(own["story"]).to_numpy()).dt.days.abs().fillna(0)
        in_tone = own["tone"] * own.groupby("story")["tone"].transform("mean")
        own["fit"] *= (1 + np.exp(-away / _AROUND_PEAK)) * (1 + in_tone)
        # Copies count once, even where the original is not among these articles.
        once = own.loc[pd.Index(one_of_each(rows, self._run.copy_of))].groupby("story")
        best = once["fit"].idxmax().to_numpy(int)
        table = self._edited.whole.loc[once.size().index].assign(
            headline=pd.array(headlines_at(self._run, best), "str"),
            id=self._run.stored_articles["id"].array[best],
            articles=own.groupby("story").size(),
            peak=peaks,
            tone=once["tone"].mean().astype(float).round(3),
        )
        worth = ranking.newsworthiness(once.size(), table["weight"], table["tone"])
        order = np.lexsort((-worth.mask(table["routine"], table["articles"]), table["routine"]))
        return table.iloc[order].reset_index(names="story")[COLUMNS]

    def sparklines(self, stories: Sequence[int], among: Bools | None = None) -> Ints:
        """(stories, bars): their articles over the same equal stretches of the chosen time."""
        days = self._articles["day"].to_numpy()
        dated = ~np.isnat(days) & (True if among is None else among)
        if not dated.any():
            return np.zeros((len(stories), 0), int)
        offsets = (days[dated] - days[dated].min()).astype("timedelta64[D]").astype(int)
        bar = offsets // -(-(offsets.max() + 1) // _SPARK_BARS)
        line = pd.Index(stories).get_indexer(pd.Index(self.numbers[dated]))
        counts = np.zeros((len(stories), bar.max() + 1), int)
        np.add.at(counts, (line[line >= 0], bar[line >= 0]), 1)
        return counts

    def facts(self, story: Mapping[Hashable, Any]) -> str:
        """The size and days of a row of `table`, in a line."""
        size = counted(story["total"], "article")
        parts = [
            size if story["articles"] == story["total"] else f"{story['articles']:,} of {size}"
        ]
        parts.append(self._days.span(story["first"], story["last"]))
        if story["first"] < story["last"] and story["articles"] > 2 and pd.notna(story["peak"]):
            parts.append(f"peak {self._days.span(story['peak'])}")
        return " · ".join(filter(None, parts))

    def chronology(self, story: int, among: Bools | None = None) -> Chronology:
        rows = np.flatnonzero(self.numbers == self.current(story))
        return Chronology(self._run, self._articles.iloc[rows], among)

    def related(self, story: int) -> pd.Series:
        """The other stories' names by number, those with the nearest codes first."""
        told = self.numbers >= 0
        places = self.names.index.get_indexer(pd.Index(self.numbers[told]))
        centres = unit_rows(membership(places) @ self._run.unit_codes[told])
        cosines = centres @ centres[self.names.index.get_loc(story)]
        return self.names.iloc[np.argsort(-cosines, kind="stable")].drop(story)

    def rename(self, story: int, name: str) -> bool:
        """An empty name brings back the one that was found. Returns whether anything changed."""
        name, story = checked_name(name), self.current(story)
        if changes := name not in (self.given.get(story, ""), self.names[story]):
            # Earlier names leave the list, so that a packed project does not carry them.
            named = self._edited.edits.named_by
            wanted = [
                edit
                for place, edit in enumerate(self._wanted)
                if place not in named or self.current(named[place]) != story
            ]
            self._run.store.edits.set(EDITS, wanted + [self._edit([story], name)] * bool(name))
        return changes

    def merge(self, story: int, others: Sequence[int]) -> bool:
        """Make the other stories part of one, which keeps its number and its name."""
        stories = list(dict.fromkeys(map(self.current, [story, *others])))
        if len(stories) > 1:
            self._run.store.edits.set(EDITS, [*self._wanted, self._edit(stories, None)])
        return len(stories) > 1

    def _edit(self, stories: Sequence[int], name: str | None) -> dict[str, Any]:
        def anchors(story: int) -> list[object]:
            own = self._articles[(self._articles["story"] == story) & self._articles["original"]]
            return list(np.asarray(self._run.keys)[own["typical"].nlargest(ANCHORS).index].tolist())

        return {"stories": [anchors(story) for story in stories], "name": name}

    @property
    def can_undo(self) -> bool:
        return self._run.store.edits.can_undo(EDITS)

    def undo(self) -> None:
        """Take back the latest rename or merge."""
        self._run.store.edits.undo(EDITS)
