"""What a user of Similar can choose from: articles to start from, and filters."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from newsloom.answers import filters
from newsloom.answers.similar.query import Query
from newsloom.arrays import Bools, Ints
from newsloom.corpus.articles import to_choose_from

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

_MOST_VALUES = 2000


class Choices:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run

    def first(self, among: Bools) -> int:
        """The row to open on: the headline of the leading story, which surely has its like."""
        if leading := self._answers.stories.table(among)["id"][:1].tolist():
            return int(self._run.store.rows_of(leading)[0])
        return int(np.argmax(among & self._run.known))

    def found(self, search: str, among: Bools) -> Ints:
        """The rows that match a search, from those that are most about its words."""
        rows = np.flatnonzero(self._answers.finder.matching(search) & among)
        about = self._run.tfidf @ Query.of_text(self._run, search).weights.toarray()[0]
        about[self._run.ids == search] = np.inf
        return np.asarray(rows[np.argsort(-about[rows], kind="stable")])

    def headlines(self, rows: Ints) -> dict[str, str]:
        """A line for each of some articles, by id."""
        own = self._run.stored_articles.iloc[rows]
        return dict(zip(own["id"], to_choose_from(own) + " (" + own["id"] + ")", strict=True))

    def columns(self) -> list[str]:
        """The columns to filter by."""
        return filters.columns(self._run.articles)

    def values(self, column: str) -> list[str]:
        return list(self._run.articles[column].value_counts().index[:_MOST_VALUES])

    def among(
        self,
        since: filters.Day = None,
        until: filters.Day = None,
        where: Mapping[str, Collection[str]] | None = None,
        labelled: bool = False,
    ) -> Bools:
        """The articles that pass some filters."""
        articles = self._run.articles
        passing = filters.within(articles, since, until, where)
        return passing & articles["label"].notna().to_numpy() if labelled else passing
