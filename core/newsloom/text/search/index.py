"""A word index of some articles: one SQLite FTS5 table, which keeps none of their text."""

import sqlite3
import threading
from collections.abc import Sequence
from typing import Self

import numpy as np

from newsloom.arrays import Ints
from newsloom.text.search.terms import TOKENIZER, Phrase, indexed


class WordIndex:
    """Finds phrases in titles and texts, which it knows by their positions. It never changes."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()

    @classmethod
    def of(cls, titles: Sequence[str], texts: Sequence[str]) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.execute(
            "CREATE VIRTUAL TABLE words USING "
            f"fts5(title, text, content='', columnsize=0, tokenize=\"{TOKENIZER}\")"
        )
        with database:
            database.executemany(
                "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
                zip(range(len(texts)), indexed(titles), indexed(texts), strict=True),
            )
            database.execute("INSERT INTO words (words) VALUES ('optimize')")
        database.execute("VACUUM")
        return cls(database)

    @classmethod
    def from_bytes(cls, stored: memoryview) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.deserialize(stored)
        return cls(database)

    def to_bytes(self) -> bytes:
        with self._lock:
            return self._database.serialize()

    def find(self, phrase: Phrase, part: str | None = None) -> Ints:
        """The positions of the articles that hold a phrase, in their "title", "text" or either."""
        expression = phrase.expression() if part is None else f"{part}: ({phrase.expression()})"
        with self._lock:
            # One string comes back from SQLite far faster than a row for each article.
            (found,) = self._database.execute(
                "SELECT group_concat(rowid, ' ') FROM words WHERE words MATCH ?", (expression,)
            ).fetchone()
        return np.fromstring(found or "", np.int64, sep=" ")
