"""Searching a project's articles, and the searches that the user has saved. It needs no run."""

from contextlib import suppress
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from newsloom.answers import filters
from newsloom.arrays import Bools
from newsloom.corpus.articles import headlines
from newsloom.errors import NewsloomError
from newsloom.storage.edits import checked_name
from newsloom.storage.search_index import SearchIndex
from newsloom.storage.store import Store
from newsloom.storage.table import ArticleTable
from newsloom.text.search.query import Group, Node, Not, parse, sought
from newsloom.text.search.terms import places

_SAVED = "saved searches"
RECENT_DAYS = 7


class Finder:
    """Over the articles as they stood at one moment."""

    def __init__(self, store: Store, table: ArticleTable) -> None:
        self._store, self._table = store, table

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self._store, self._table.frame, self._table.fingerprints)

    @cached_property
    def dated(self) -> bool:
        return bool(self._table.frame["date"].count())

    def matching(self, query: str) -> Bools:
        """Which articles match. An empty query matches all.

        An article's id that finds nothing else finds that article.
        """
        if not (query := query.strip()):
            return np.ones(len(self._table), bool)
        if query not in self._table.ids:
            return self._found(parse(query))
        with suppress(NewsloomError):  # An id such as a web address need not be a sound query.
            if (found := self._found(parse(query))).any():
                return found
        return np.asarray(self._table.ids == query)

    def _found(self, node: Node) -> Bools:
        if isinstance(node, Not):
            return ~self._found(node.part)
        if isinstance(node, Group):
            join = np.logical_or if node.either else np.logical_and
            return np.asarray(reduce(join, map(self._found, node.parts)))
        if node.column is None:
            return self.index.holding(node.phrase)
        articles = self._table.labelling.articles
        column = filters.column_named(articles, node.column)
        if column in ("title", "text") and node.sign == ":":
            return self.index.holding(node.phrase, column)
        return filters.meeting(articles, column, node)

    def table(
        self, query: str, since: filters.Day = None, until: filters.Day = None
    ) -> pd.DataFrame:
        """Every match with all its columns, oldest first."""
        if not query.strip():
            raise NewsloomError('Give something to search for, such as oil or "wall street".')
        articles = self._table.labelling.articles
        found = articles[filters.within(articles, since, until) & self.matching(query)]
        return found.sort_values("date", kind="stable").reset_index(drop=True)

    def summary(
        self, query: str, since: filters.Day = None, until: filters.Day = None
    ) -> pd.DataFrame:
        """The same without the texts, and with a `headline` for articles that have no title."""
        found = self.table(query, since, until)
        return found[["id", "title", "date"]].assign(headline=headlines(found))

    def places(self, query: str, text: str) -> list[tuple[int, int]]:
        """The start and end of each stretch of a text that a query looks for."""
        with suppress(NewsloomError):  # It is empty, or an id.
            return places(text, sought(parse(query)))
        return []

    def saved(self) -> dict[str, str]:
        """Each saved search's query, by its name."""
        return dict(self._store.edits.get(_SAVED, {}))

    def save(self, query: str, name: str = "") -> None:
        """A search that has the name already is replaced."""
        if not (query := query.strip()):
            raise NewsloomError("Type a search first.")
        self.matching(query)
        name = checked_name(name) or checked_name(query[:60])
        with self._store.locked():
            self._store.edits.set(_SAVED, self.saved() | {name: query})

    def forget(self, name: str) -> None:
        with self._store.locked():
            if (saved := self.saved()).pop(name, None) is None:
                raise NewsloomError(f"No search is saved as {name!r}.")
            self._store.edits.set(_SAVED, saved)

    def tracked(self, recent: Bools | None = None) -> pd.DataFrame:
        """Each saved search's `name`, `query`, matching `articles`, and how many are `recent`.

        Recent articles are by default those of the project's last seven days. A search that can
        no longer be run, as when its column is gone, has a `problem` and no counts.
        """
        recent = filters.latest(self._table.frame, RECENT_DAYS) if recent is None else recent
        rows: list[tuple[str, str, int | None, int | None, str]] = []
        for name, query in self.saved().items():
            try:
                found = self.matching(query)
                rows.append((name, query, int(found.sum()), int((found & recent).sum()), ""))
            except NewsloomError as error:
                rows.append((name, query, None, None, str(error)))
        table = pd.DataFrame(rows, columns=["name", "query", "articles", "recent", "problem"])
        return table.astype({"articles": "Int64", "recent": "Int64"})
