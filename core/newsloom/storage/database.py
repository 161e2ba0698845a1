"""The project's SQLite file. A change to a project becomes real when its transaction commits."""

import json
import re
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from newsloom.storage.files import DamageError, DiskError, loading, whole

_SCHEMA = """
CREATE TABLE imports (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, added TEXT NOT NULL, folder TEXT,
    digest TEXT NOT NULL, request TEXT NOT NULL, report TEXT NOT NULL,
    replaces INT NOT NULL, invented INT NOT NULL, removed INT NOT NULL
) STRICT;
CREATE TABLE rows (
    number INT, position INT, key INT NOT NULL, id TEXT NOT NULL, own_id TEXT NOT NULL,
    stem TEXT NOT NULL, fingerprint INT NOT NULL, time INT NOT NULL, place INT NOT NULL,
    mark TEXT, label TEXT, PRIMARY KEY (number, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX rows_by_stem ON rows (stem);
CREATE INDEX rows_by_fingerprint ON rows (fingerprint);
CREATE VIEW live_rows AS
    SELECT rows.*, kind, replaces FROM rows JOIN imports USING (number) WHERE NOT removed;
CREATE TABLE removals (key INTEGER PRIMARY KEY) STRICT;
CREATE TABLE labels (
    entry INTEGER PRIMARY KEY, key INT NOT NULL, kind TEXT, label TEXT, origin TEXT NOT NULL
) STRICT;
CREATE TABLE meanings (entry INTEGER PRIMARY KEY, number INT NOT NULL, rules TEXT NOT NULL) STRICT;
CREATE TABLE unit_names (
    run INT, layer TEXT, unit INT, name TEXT NOT NULL, PRIMARY KEY (run, layer, unit)
) STRICT;
CREATE TABLE choices (entry INTEGER PRIMARY KEY, name TEXT NOT NULL, value TEXT NOT NULL) STRICT;
CREATE INDEX choices_by_name ON choices (name);
CREATE TABLE revisions (part TEXT PRIMARY KEY, token TEXT NOT NULL) STRICT;
"""
AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL for membership in a list of any length, which is given as `listed(values)`."""
WAIT_SECONDS = 30
# The columns that hold whole numbers. All others hold text.
_WHOLE = frozenset(re.findall(r"(\w+) INT", _SCHEMA))

Part = Literal["articles", "labels"]


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values), default=int)


class Session:
    """One transaction: all that it reads is of one moment."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self._connection = connection

    def frame(self, statement: str, *values: object) -> pd.DataFrame:
        cursor = self.execute(statement, values)
        kinds = {name: "int64" if name in _WHOLE else object for name, *_ in cursor.description}
        rows = np.fromiter(cursor, list(kinds.items()))
        texts = {name: pd.array(rows[name], "str") for name in kinds if name not in _WHOLE}
        return pd.DataFrame({name: texts.get(name, rows[name]) for name in kinds})

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.execute(statement, values)]

    def insert(self, table: str, rows: pd.DataFrame) -> None:
        """Add rows. `table` and the column names come from our own code, never from a file."""
        cells = rows.astype(object).where(rows.notna(), None)
        names, marks = ", ".join(rows.columns), ", ".join("?" * rows.shape[1])
        values = cells.itertuples(index=False, name=None)
        self._connection.executemany(f"REPLACE INTO {table} ({names}) VALUES ({marks})", values)

    def define(self, name: str, function: Callable[[Any], Any]) -> None:
        """Let this transaction's SQL call a function of one value."""
        self._connection.create_function(name, 1, function, deterministic=True)

    def revision(self, part: Part) -> str:
        """A token that changes whenever that part does."""
        return "".join(self.column("SELECT token FROM revisions WHERE part = ?", part))


class Database:
    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path, self._read_only = path, read_only

    def check_writable(self) -> None:
        if self._read_only:
            raise DiskError("This project's folder is read-only. Copy it, and change the copy.")

    def create(self) -> None:
        with whole(self.path) as draft, loading(self.path):
            draft.touch(0o600)
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    @contextmanager
    def _session(self, begin: str) -> Iterator[Session]:
        with loading(self.path):
            if not self.path.stat().st_size:  # SQLite would take it for a new database.
                raise DamageError(self.path)
            connection = sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
            with closing(connection), connection:
                connection.execute(begin)
                yield Session(connection)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._session("BEGIN") as session:
            yield session

    @contextmanager
    def changing(self, *parts: Part) -> Iterator[Session]:
        """Change all or nothing. Whoever has loaded one of the `parts` will load it again."""
        self.check_writable()
        with self._session("BEGIN IMMEDIATE") as session:
            yield session
            for part in parts:
                session.execute("REPLACE INTO revisions VALUES (?, ?)", (part, uuid.uuid4().hex))
