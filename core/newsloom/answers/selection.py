"""One type for any choice of articles, and all that can be said about the articles chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from newsloom.analysis.timeline import Calendar
from newsloom.answers import filters, tables
from newsloom.answers.colours import column_colours, topic_colours
from newsloom.arrays import Bools, Floats, Ints, one_of_each
from newsloom.charts.style import CATEGORIES
from newsloom.corpus.articles import LABEL_COLUMNS
from newsloom.errors import NewsloomError, check_choice
from newsloom.text.search.excerpts import excerpt, pieces
from newsloom.text.search.query import narrowed
from newsloom.text.search.terms import Phrase, places

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from newsloom.answers.answers import Answers

ORDERS = {
    "newest": "Newest first",
    "oldest": "Oldest first",
    "worst": "Most negative first",
    "best": "Most positive first",
}
COLUMN = "column:"  # before a column's name in a breakdown, as a file may have a "topic" of its own
OTHERS = "All others"
_MOST_SPELLINGS = 20
_HEADLINE = 200  # characters
_CLEAR_TONE = 0.1  # Nearer to zero, an article is neither among the best nor the worst.
_CHARTED = 5  # groups; more cannot be told apart


@dataclass(frozen=True)
class Selection:
    """The articles that meet all of its parts. With none, every article."""

    search: str = ""
    since: filters.Day = None
    until: filters.Day = None
    topic: int | None = None
    story: int | None = None
    entity: str | None = None
    lasso: tuple[str, ...] | None = None  # articles' ids

    def __bool__(self) -> bool:
        return self != Selection()

    def with_phrase(self, phrase: str) -> "Selection":
        return replace(self, search=narrowed(self.search, phrase))

    def with_group(self, by: str, key: str | int) -> "Selection":
        """Narrowed to one row of a breakdown."""
        if by == "entity":
            return replace(self, entity=str(key))
        if by in ("topic", "story"):
            return replace(self, topic=int(key)) if by == "topic" else replace(self, story=int(key))
        return replace(self, search=narrowed(self.search, str(key), by.removeprefix(COLUMN)))


class Selected:
    """A selection's articles in one run. Copies are all counted, as in a search."""

    def __init__(self, answers: "Answers", selection: Selection) -> None:
        self.answers, self.selection, self._run = answers, selection, answers.run
        self.period = filters.within(self._run.stored_articles, selection.since, selection.until)
        self.mask: Bools = self.period & answers.finder.matching(selection.search)
        if selection.topic is not None:
            self.mask &= self._numbered("topic", selection.topic)
        if selection.story is not None:
            self.mask &= self._numbered("story", answers.stories.current(selection.story))
        if selection.entity is not None:
            self.mask &= answers.entities.holding(selection.entity)
        if selection.lasso is not None:
            self.mask &= self._run.ids.isin(selection.lasso)
        self.rows: Ints = np.flatnonzero(self.mask)

    def __len__(self) -> int:
        return len(self.rows)

    def _numbered(self, kind: str, number: int) -> Bools:
        numbers, names = numbering(self.answers, kind)
        if number not in names.index:
            raise NewsloomError(f"There is no {kind} {number}. It may have been merged.")
        return np.asarray(numbers == number)

    @cached_property
    def tones(self) -> Floats:
        """By row: the article's tone, or with an entity that of the sentences that name it."""
        if self.selection.entity is None:
            return self.answers.tone.values
        return self.answers.entities.tones(self.selection.entity)

    @property
    def tone(self) -> float:
        return float(pd.Series(self.tones[self.rows]).mean())

    def listed(self, order: str = "newest") -> pd.Series:
        """The rows in order, with copies folded: each row's value is how many it stands for."""
        check_choice("order", order, *ORDERS)
        dates = self._run.stored_articles["date"].to_numpy()
        values = pd.Series((dates if order in ("newest", "oldest") else self.tones)[self.rows])
        ordered = values.sort_values(ascending=order in ("oldest", "worst"), kind="stable")
        copy_of = self._run.copy_of
        rows = one_of_each(self.rows[ordered.index], copy_of)
        return pd.Series(np.bincount(copy_of[self.rows])[copy_of[rows]], rows)

    def extremes(self, count: int) -> tuple[pd.Series, pd.Series]:
        """The most negative and the most positive of `listed`.

        With an entity, the article and the entity's own sentences must lean the same way, and
        headlines that name it come first: a passing mention can have any tone.
        """
        listed, entity = self.listed("oldest"), self.selection.entity
        own, whole = self.tones[listed.index], self.answers.tone.values[listed.index]
        strength = abs(own + whole)
        if entity is not None:
            strength += 2 * self.answers.entities.holding(entity, in_title=True)[listed.index]
        order = np.argsort(-strength, kind="stable")
        worst, best = (
            listed.iloc[order[(np.minimum(side * own, side * whole) > _CLEAR_TONE)[order]][:count]]
            for side in (-1, 1)
        )
        return worst, best

    def marked(self, row: int) -> tuple[list[str], list[str]]:
        """An article's headline, and any part of its text that shows why it was chosen.

        Each is cut into pieces, of which every second is a match.
        """
        title, text = self._run.stored_articles[["title", "text"]].iloc[row]
        head = text if pd.isna(title) else title
        spans, shown = self._matches(text), _HEADLINE if head == text else 0
        headline = pieces(head, self._matches(head[:_HEADLINE]), 0, _HEADLINE)
        return headline, excerpt(text, spans) if spans and spans[0][1] > shown else []

    def _matches(self, text: str) -> list[tuple[int, int]]:
        spans = self.answers.finder.places(self.selection.search, text)
        if spans or self.selection.entity is None:
            return spans
        spellings = self.answers.entities.spellings(self.selection.entity)[:_MOST_SPELLINGS]
        phrases = map(Phrase, sorted(spellings, key=len, reverse=True))
        return places(text, [own for own in phrases if not own.is_empty], any_case=False)

    @cached_property
    def _span(self) -> pd.Series:
        """The dates that time charts cover: a story's own, or else all those of the period."""
        shown = self.period if self.selection.story is None else self.mask
        return self.answers.days.dates[shown].dropna()

    def periods(self) -> list[str]:
        """Those of "day", "week", "month" and "year" that suit the dates. Empty without dates."""
        return Calendar.choices(self._span) if len(self._span) else []

    @property
    def usual_period(self) -> str:
        return Calendar.over(self._span).period

    def timeline(self, period: str | None = None, by: str | None = None) -> pd.DataFrame:
        """The `articles` and mean `tone` of each period, from its `first` day to its `last`.

        With `by`, as in `breakdown`, these come for the `key` and `name` of each of the five
        largest groups, and then for the rest, which has no key.
        `attrs["period"]` is the period that was used.
        """
        if self._span.empty:
            raise NewsloomError("These articles have no dates.")
        calendar, dates = Calendar.over(self._span, period), self._run.stored_articles["date"]
        if by is None:
            table = calendar.table(dates.iloc[self.rows], self.tones[self.rows])
        else:
            members, largest = self._members(by), self.breakdown(by).head(_CHARTED)
            groups = [members[members["key"] == key] for key in largest["key"]]
            rest = np.setdiff1d(self.rows, members["row"][members["key"].isin(largest["key"])])
            groups.append(pd.DataFrame({"row": rest, "tone": self.tones[rest]}))
            keys, names = [*largest["key"], None], [*largest["name"], OTHERS]
            table = pd.concat(
                calendar.table(dates.iloc[own["row"]], own["tone"].to_numpy()).assign(
                    key=key, name=name
                )
                for key, name, own in zip(keys, names, groups, strict=True)
                if len(own) or not len(self)
            ).reset_index(drop=True)
        table.attrs["period"] = calendar.period
        return table

    def figure(
        self, period: str | None = None, by: str | None = None, legend: bool = True
    ) -> "Figure":
        """The `timeline` as a chart. Topics and columns' values keep their usual colours."""
        from newsloom.charts.timeline import volume_and_tone

        return volume_and_tone(self.timeline(period, by), self.colours(by) if by else {}, legend)

    def colours(self, by: str) -> dict[Any, str]:
        """The colour of each group in `figure`, by its key."""
        usual: Mapping[Any, str] = {}
        if by == "topic":
            usual = dict(enumerate(topic_colours(self.answers).values()))
        elif by not in ("story", "entity"):
            usual = column_colours(self._run.articles[self._column(by)])
        keys = self.breakdown(by)["key"].head(_CHARTED).tolist()
        spare = [own for own in CATEGORIES if own not in map(usual.get, keys)]
        colours: dict[Any, str] = {}
        for key in keys:
            # With more groups than colours, one may have none, or share it with another here.
            choices = filter(None, [usual.get(key), *spare])
            colours[key] = next(own for own in choices if own not in colours.values())
        return colours

    def _column(self, by: str) -> str:
        return filters.column_named(self._run.articles, by.removeprefix(COLUMN))

    def groupings(self) -> dict[str, str]:
        """What a breakdown can be by, with a title for each."""
        own = filters.columns(self._run.articles)
        found = {name: name for name in ("topic", "story", "entity")}
        labels = {name: f"{kind} label" for kind, name in LABEL_COLUMNS.items()}
        return found | {COLUMN + name: labels.get(name, f"column {name}") for name in own}

    def _members(self, by: str) -> pd.DataFrame:
        """The `row`, group's `key` and `tone` of each selected article in each of its groups."""
        if by == "entity":
            held = self.answers.entities.held(self.mask).rename(columns={"name": "key"})
            return held[held["key"] != self.answers.entities.name_of(self.selection.entity or "")]
        if by in ("topic", "story"):
            keys = pd.Series(numbering(self.answers, by)[0]).where(lambda own: own >= 0)
        else:
            keys = self._run.articles[self._column(by)]
        own = {"row": self.rows, "key": keys.iloc[self.rows].array, "tone": self.tones[self.rows]}
        return pd.DataFrame(own).dropna(subset="key")

    def breakdown(self, by: str) -> pd.DataFrame:
        """The `key`, `name`, `articles` and mean `tone` of each group, the largest first.

        `by` is "topic", "story", "entity" or a column. An article can be under several entities.
        """
        groups = self._members(by).groupby("key", observed=True)["tone"]
        table = groups.agg(articles="size", tone="mean").reset_index()
        names = table["key"].astype(str)
        if by in ("topic", "story"):
            table["key"] = table["key"].astype(int)
            names = table["key"].map(numbering(self.answers, by)[1])
        table.insert(1, "name", names)
        return table.sort_values("articles", ascending=False, kind="stable", ignore_index=True)

    def words(self, count: int = 12) -> pd.DataFrame:
        """The words that set these articles apart from the rest."""
        return tables.marking_words(self._run, self.rows, count)

    def table(self) -> pd.DataFrame:
        """A row for each article, as in an export."""
        return tables.article_table(self.answers, self.rows, codes=False)


def numbering(answers: "Answers", kind: str) -> tuple[Ints, pd.Series]:
    """Each article's "topic" or "story", and their names by number."""
    if kind == "topic":
        return answers.topics.numbers, pd.Series(answers.topics.names)
    return answers.stories.numbers, answers.stories.names


def described(answers: "Answers | None", selection: Selection) -> dict[str, str]:
    """Each part of a selection in words, by its field's name. Some parts need a run."""
    parts = {"search": f"Search: {selection.search}"} if selection.search else {}
    if selection.since:
        parts["since"] = f"From {selection.since}"
    if selection.until:
        parts["until"] = f"To {selection.until}"
    if answers is None:
        return parts
    for kind, number in (("topic", selection.topic), ("story", selection.story)):
        if number is not None:
            parts[kind] = f"{kind.title()}: {numbering(answers, kind)[1].get(number, number)}"
    if selection.entity is not None:
        parts["entity"] = f"Naming {selection.entity}"
    if selection.lasso is not None:
        parts["lasso"] = f"Lasso of {len(selection.lasso):,}"
    return parts
