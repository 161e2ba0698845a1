"""What the user has said about entities: which are one, which to hide, and which to watch."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from newsloom.errors import NewsloomError
from newsloom.storage.edits import checked_name
from newsloom.storage.store import Store
from newsloom.text.search.terms import Phrase

_NAME = "entities"
MOST_WATCHED = 2000


@dataclass
class Choices:
    """Entities go by name here, so that the choices outlive retraining."""

    merged: dict[str, str] = field(default_factory=dict)  # a name, and the one that it joins
    hidden: list[str] = field(default_factory=list)
    watchlist: dict[str, list[str]] = field(default_factory=dict)  # a name, and its aliases


class EntityEdits:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def version(self) -> str:
        return self._store.edits.version(_NAME)

    @property
    def choices(self) -> Choices:
        return Choices(**self._store.edits.get(_NAME, {}))

    @contextmanager
    def _changing(self) -> Iterator[Choices]:
        with self._store.locked():
            yield (choices := self.choices)
            self._store.edits.set(_NAME, asdict(choices))

    def merge(self, names: Iterable[str], into: str) -> None:
        """Count these entities as the one called `into`."""
        with self._changing() as choices:
            choices.merged |= {checked_name(own): into for own in _listed(names) if own != into}

    def part(self, name: str) -> None:
        """Take back the merge of one name."""
        with self._changing() as choices:
            choices.merged.pop(name, None)

    def hide(self, name: str) -> None:
        with self._changing() as choices:
            choices.hidden = list(dict.fromkeys([*choices.hidden, name]))

    def show(self, name: str) -> None:
        with self._changing() as choices:
            choices.hidden = [own for own in choices.hidden if own != name]

    def watch(self, entries: Mapping[str, Iterable[str]]) -> None:
        """Add names to the watchlist, each with any aliases. Their earlier aliases stay."""
        with self._changing() as choices:
            for typed, aliases in entries.items():
                name, *others = map(_searchable, [typed, *_listed(aliases)])
                known = dict.fromkeys([*choices.watchlist.get(name, []), *others])
                choices.watchlist[name] = [alias for alias in known if alias != name]
            if len(choices.watchlist) > MOST_WATCHED:
                raise NewsloomError(f"A watchlist holds {MOST_WATCHED:,} names at most.")

    def watch_file(self, path: str | os.PathLike[str], data: bytes | None = None) -> int:
        """Add the names in a .csv, .tsv, .txt or .xlsx file. Returns how many it holds.

        With `data`, the file is in memory and `path` is only its name.
        """
        from newsloom.corpus.sources import Upload
        from newsloom.corpus.watchlist import read_watchlist

        entries = read_watchlist(path if data is None else Upload(os.fspath(path), data))
        self.watch(entries)
        return len(entries)

    def unwatch(self, name: str) -> None:
        with self._changing() as choices:
            choices.watchlist.pop(name, None)

    @property
    def can_undo(self) -> bool:
        return self._store.edits.can_undo(_NAME)

    def undo(self) -> None:
        self._store.edits.undo(_NAME)


def _listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _searchable(typed: str) -> str:
    if Phrase(name := checked_name(typed)).is_empty:
        raise NewsloomError(f"{typed!r} has no letters or digits, so it cannot be watched.")
    return name
