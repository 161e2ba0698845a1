"""A word index of some articles: one SQLite FTS5 table, which keeps none of their text."""

import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Self

import numpy as np

from newsloom.arrays import Ints
from newsloom.text.search.terms import TOKENIZER, Phrase, indexed

# Bytes of terms that SQLite may gather before it writes them. Written once, they need no merging.
_GATHERED = 2**27


class WordIndex:
    """Finds phrases in titles and texts, which it knows by their positions. It never changes."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()

    @classmethod
    def of(cls, titles: Sequence[str], texts: Sequence[str]) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        # Too many words start with one letter to gather them during a search, so they are listed.
        database.execute(
            "CREATE VIRTUAL TABLE words USING "
            f"fts5(title, text, content='', columnsize=0, prefix=1, tokenize=\"{TOKENIZER}\")"
        )
        with database:
            database.execute("INSERT INTO words (words, rank) VALUES ('hashsize', ?)", [_GATHERED])
            database.executemany(
                "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
                zip(range(len(texts)), indexed(titles), indexed(texts), strict=True),
            )
        return cls(database)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.deserialize(stored)
        return cls(database)

    def to_bytes(self) -> bytes:
        with self._lock:
            return self._database.serialize()

    def find(self, phrase: Phrase, part: str | None = None) -> Ints:
        """The positions of the articles that hold a phrase, in their "title", "text" or either."""
        with self._lock:
            return _find(self._database, phrase, part)


class IndexFile:
    """The same for a file of `WordIndex.to_bytes`. It is open only during a search."""

    def __init__(self, path: Path) -> None:
        # An empty host keeps a Windows network path from being taken for one.
        address = path.resolve().as_uri().removeprefix("file:")
        self._address = (
            f"file:{'' if address.startswith('///') else '//'}{address}?immutable=1&mode=ro"
        )

    def find(self, phrase: Phrase, part: str | None = None) -> Ints:
        with closing(sqlite3.connect(self._address, uri=True)) as database:
            return _find(database, phrase, part)


def _find(database: sqlite3.Connection, phrase: Phrase, part: str | None) -> Ints:
    expression = phrase.expression() if part is None else f"{part}: ({phrase.expression()})"
    # One string comes back from SQLite far faster than a row for each article.
    (found,) = database.execute(
        "SELECT group_concat(rowid, ' ') FROM words WHERE words MATCH ?", (expression,)
    ).fetchone()
    return np.fromstring(found or "", np.int64, sep=" ")
