"""The analyst's names and other choices. They outlive retraining and any change to the imports."""

import json
from typing import Any

from newsloom.corpus.table import storable
from newsloom.errors import NewsloomError
from newsloom.storage.database import Database

LONGEST_NAME = 200
WORD_LISTS = ("stop_words", "keep_words", "restored_passages")


def checked_name(name: str) -> str:
    """A name or label as typed, on one line."""
    name = " ".join(storable(name).split())
    if len(name) > LONGEST_NAME:
        raise NewsloomError(f"That is {len(name):,} characters long. Use {LONGEST_NAME} at most.")
    return name


class Edits:
    """Values that JSON can hold, by name. Earlier values are kept, so that each can be undone."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def version(self, name: str) -> str:
        """The value as stored, or "" if there is none: an input for `Cached`."""
        latest = "SELECT value FROM choices WHERE name = ? ORDER BY entry DESC LIMIT 1"
        with self._database.reading() as session:
            return "".join(session.column(latest, name))

    def get(self, name: str, default: Any = None) -> Any:
        stored = self.version(name)
        return json.loads(stored) if stored else default

    def set(self, name: str, value: object) -> None:
        """Giving the present value again changes nothing, so a double click needs one undo."""
        if (stored := json.dumps(value)) != self.version(name):
            with self._database.changing() as session:
                session.execute("INSERT INTO choices VALUES (NULL, ?, ?)", (name, stored))

    def can_undo(self, name: str) -> bool:
        return bool(self.version(name))

    def undo(self, name: str) -> None:
        """Go back to the value before the present one."""
        latest = "SELECT max(entry) FROM choices WHERE name = ?"
        with self._database.changing() as session:
            session.execute(f"DELETE FROM choices WHERE entry = ({latest})", (name,))

    def unit_names(self, run: int, layer: str) -> dict[int, str]:
        statement = "SELECT unit, name FROM unit_names WHERE run = ? AND layer = ? AND name != ''"
        with self._database.reading() as session:
            return dict(session.execute(statement, (run, layer)))

    def name_unit(self, run: int, layer: str, unit: int, name: str) -> None:
        with self._database.changing() as session:
            row = (run, layer, int(unit), name)
            session.execute("REPLACE INTO unit_names VALUES (?, ?, ?, ?)", row)

    def word_lists(self) -> dict[str, Any]:
        """The three `Settings` of `WORD_LISTS` that every new run takes from the project."""
        return {name: tuple(self.get(name, ())) for name in WORD_LISTS}
