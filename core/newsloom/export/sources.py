"""The articles that a report cites, so that every statement in it leads to some of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from newsloom.answers.answers import Answers
from newsloom.answers.selection import Selection
from newsloom.answers.stories.naming import HEADLINE
from newsloom.arrays import Bools
from newsloom.corpus.articles import headlines

_LISTED = 3  # articles for each statement
_SEARCHED = 200  # articles that they are chosen from


@dataclass(frozen=True)
class Article:
    id: str
    day: str
    headline: str
    mark: str


@dataclass(frozen=True)
class Source:
    title: str
    articles: list[Article]
    more: int


class Sources:
    def __init__(self, answers: Answers) -> None:
        self._answers, self._run = answers, answers.run
        self.cited: list[Source] = []
        self._numbers: dict[tuple[Selection, str], int] = {}

    def cite(self, title: str, selection: Selection, order: str) -> int:
        """Add a selection's first few articles to `cited`, and give their number there, from 1."""
        if (selection, order) not in self._numbers:
            selected = self._answers.select(selection)
            rows = selected.listed(order).index[:_SEARCHED].tolist()
            # A headline that holds the name or the word shows best why it is cited.
            lines = headlines(self._run.stored_articles.iloc[rows], HEADLINE).str.casefold()
            word = (selection.entity or title).casefold().split()[-1]
            lacks = ~lines.str.contains(word, regex=False).to_numpy() & (order == "newest")
            rows = [rows[place] for place in lacks.argsort(kind="stable")[:_LISTED]]
            self.cited.append(Source(title, self._articles(rows), len(selected) - len(rows)))
            self._numbers[selection, order] = len(self.cited)
        return self._numbers[selection, order]

    def with_ids(self, ids: pd.Series) -> list[Article]:
        return self._articles(self._run.ids.get_indexer(pd.Index(ids)).tolist())

    def in_short(self, story: int, among: Bools) -> list[Article]:
        entries = self._answers.stories.chronology(story, among).in_short
        return self._articles(entries.index.tolist(), entries["mark"].tolist())

    def _articles(self, rows: list[int], marks: Sequence[str] = ()) -> list[Article]:
        articles = self._run.stored_articles.iloc[rows]
        days = [self._answers.days.span(day) for day in articles["date"]]
        columns = (articles["id"], days, headlines(articles, HEADLINE), marks or [""] * len(rows))
        return [Article(*own) for own in zip(*columns, strict=True)]
