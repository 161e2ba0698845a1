"""The news of a period in short, for the Overview and the report.

Every sentence is filled in from the articles, and carries the selection that holds them.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from newsloom.answers import filters
from newsloom.answers.digest import Digest
from newsloom.answers.entities import among
from newsloom.answers.selection import Selection
from newsloom.corpus.report import counted
from newsloom.corpus.table import storable

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from newsloom.answers.answers import Answers

REPORT_HOLDS = (
    "your notes; the headlines, dates and ids of the period's articles, or their first words where "
    "they have no headline; names, with your watchlist and saved searches; and the whole project's "
    "topics, label counts and settings. It holds no other text or column of any article."
)
_NOTES = "briefing_notes"
_TOP_STORIES, _TOP_ENTITIES = 10, 10
# "Lately" is the shortest of these stretches of days that holds enough articles to compare.
_LATELY, _ENOUGH = (7, 30, 91, 365), 25
_OFTEN = 3  # articles that must name each entity before their tones are compared


@dataclass(frozen=True)
class Sentence:
    text: str
    selection: Selection
    order: str = "newest"  # in which its articles are best listed


class Briefing:
    def __init__(self, answers: "Answers", since: filters.Day, until: filters.Day) -> None:
        self._answers, self._edits = answers, answers.run.store.edits
        self.selection = Selection(since=filters.day(since), until=filters.day(until))
        self.selected = answers.select(self.selection)
        self._dates = answers.days.days[self.selected.mask].dropna()

    @property
    def extent(self) -> str:
        return self._answers.days.extent(self.selected.mask)

    def map(self, most: int) -> "Figure":
        """The period's part of a fair sample of the articles, by polarity where there is any."""
        atlas = self._answers.map
        return atlas.figure(next(iter(atlas.choices())), most=most, among=self.selected.mask)

    @cached_property
    def stories(self) -> pd.DataFrame:
        return self._answers.stories.table(self.selected.mask)

    @property
    def top_stories(self) -> pd.DataFrame:
        """Events. Routine fills the list only where there are none."""
        events = self.stories[~self.stories["routine"]]
        return (events if len(events) else self.stories).head(_TOP_STORIES)

    @cached_property
    def entities(self) -> pd.DataFrame:
        return among(self._answers.entities.table(self.selected.mask))

    @property
    def top_entities(self) -> pd.DataFrame:
        return self.entities.head(_TOP_ENTITIES)

    @cached_property
    def changes(self) -> Digest | None:
        """The chosen period against what came before it, or else the period's latest stretch."""
        since, until = filters.day(self.selection.since), self.selection.until
        if self._dates.empty:
            return None
        if since is None or not (self._answers.days.days < pd.Timestamp(since)).any():
            since = self._lately()
        return None if since is None else Digest(self._answers, since, until)

    def _lately(self) -> date | None:
        ages = (self._dates.max() - self._dates).dt.days
        short = [days for days in _LATELY if 2 * days <= ages.max()] or [1]
        days = next((own for own in short if (ages < own).sum() >= _ENOUGH), short[-1])
        return self._dates.max().date() - timedelta(days - 1) if ages.max() else None

    @cached_property
    def sentences(self) -> list[Sentence]:
        if not len(self.selected):
            return []
        return [*self._about_stories(), *self._about_tone(), *self._about_entities()]

    def _about_stories(self) -> list[Sentence]:
        days, events = self._answers.days, self.stories[~self.stories["routine"]]
        if events.empty:
            return []
        top = events.iloc[0]
        peak = f", with a peak {days.on(top['peak'])}" if top["first"] < top["last"] else ""
        text = f"The top story is “{top['name']}”: {counted(top['articles'], 'article')}{peak}."
        return [Sentence(text, replace(self.selection, story=int(top["story"])), "oldest")]

    def _about_tone(self) -> list[Sentence]:
        polarity = pd.Series(self._answers.tone.polarity[self.selected.rows])
        negative, positive = ((polarity == own).mean() for own in ("negative", "positive"))
        text = f"{negative:.0%} of the articles read as negative, and {positive:.0%} as positive."
        return [Sentence(text, self.selection, "worst" if negative >= positive else "best")]

    def _about_entities(self) -> list[Sentence]:
        named = self.entities[self.entities["articles"] > 1]
        if named.empty:
            return []
        top = named.iloc[0]
        found = [(f"{top['name']} is named most, in {top['articles']:,} articles.", top, "newest")]
        main = self.top_entities
        if len(main) > 1 and main["tone"].min() < 0 and main["articles"].min() >= _OFTEN:
            worst = main.sort_values("tone").iloc[0]
            text = f"Of the {len(main)} named most, {worst['name']} comes off worst, "
            text += f"with a tone of {worst['tone']:+.2f}."
            found.append((text, worst, "worst"))
        return [
            Sentence(text, replace(self.selection, entity=str(entity["name"])), order)
            for text, entity, order in found
        ]

    @property
    def notes(self) -> str:
        """The analyst's own words. The project has one set, whatever the period."""
        return str(self._edits.get(_NOTES, ""))

    @notes.setter
    def notes(self, text: str) -> None:
        self._edits.set(_NOTES, storable(text).strip())
