"""What the analyst types and clicks, in SQLite: labels, unit names and word lists.

Labels are a log, of which the last entry for an article counts. Undoing removes an entry.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from newsloom.storage.files import loading, writing

# How an article came to be labelled. Only those drawn at random give a fair score.
Origin = Literal["chosen", "random"]

_TABLES = {
    "labels": "(entry INTEGER PRIMARY KEY, id TEXT NOT NULL, label TEXT, origin TEXT NOT NULL)",
    "unit_names": "(run INT, layer TEXT, unit INT, name TEXT, PRIMARY KEY (run, layer, unit))",
    "word_lists": "(name TEXT PRIMARY KEY, words TEXT NOT NULL)",
}
WORD_LISTS = ("stop_words", "keep_words", "restored_passages")


class Edits:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path, rows: Mapping[str, list[Any]] | None = None) -> None:
        """A new database, empty or with the rows that `dump` gave."""
        with closing(sqlite3.connect(path)) as database, database:
            for table, columns in _TABLES.items():
                database.execute(f"CREATE TABLE {table} {columns}")
                for row in (rows or {}).get(table, []):
                    database.execute(
                        f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row
                    )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        # mode=rw: a missing file is damage, and must not be replaced by an empty one.
        address = f"{self.path.resolve().as_uri()}?mode=rw"
        with (
            loading(self.path),
            closing(sqlite3.connect(address, uri=True, timeout=30)) as database,
        ):
            yield database

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    def _change(self, statement: str, *rows: tuple[object, ...]) -> None:
        with self._open() as database, writing(self.path), database:
            database.executemany(statement, rows)

    def dump(self) -> dict[str, list[Any]]:
        return {table: self._query(f"SELECT * FROM {table}") for table in _TABLES}

    def label_log(self) -> pd.DataFrame:
        """Every entry, oldest first: `entry`, `id`, `label` (missing to clear) and `origin`."""
        rows = self._query("SELECT entry, id, label, origin FROM labels ORDER BY entry")
        log = pd.DataFrame(rows, columns=["entry", "id", "label", "origin"])
        return log.astype({"id": "str", "label": "str", "origin": "str"})

    def add_labels(self, labels: Mapping[str, str | None], origin: Origin) -> None:
        rows = [(article, label, origin) for article, label in labels.items()]
        self._change("INSERT INTO labels (id, label, origin) VALUES (?, ?, ?)", *rows)

    def remove_label(self, entry: int) -> None:
        self._change("DELETE FROM labels WHERE entry = ?", (entry,))

    def unit_names(self, run: int, layer: str) -> dict[int, str]:
        statement = "SELECT unit, name FROM unit_names WHERE run = ? AND layer = ? AND name != ''"
        return dict(self._query(statement, run, layer))

    def name_unit(self, run: int, layer: str, unit: int, name: str) -> None:
        self._change("REPLACE INTO unit_names VALUES (?, ?, ?, ?)", (run, layer, unit, name))

    def word_lists(self) -> dict[str, tuple[str, ...]]:
        """The three `Settings` of `WORD_LISTS` that every new run takes from the project."""
        stored = dict(self._query("SELECT name, words FROM word_lists"))
        with loading(self.path):
            return {name: tuple(json.loads(stored.get(name, "[]"))) for name in WORD_LISTS}

    def set_word_list(self, name: str, words: list[str]) -> None:
        self._change("REPLACE INTO word_lists VALUES (?, ?)", (name, json.dumps(words)))
